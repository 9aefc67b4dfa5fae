package dev.payonce.install;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.security.auth.module.UnixSystem;
import dev.payonce.rig.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** Runs commands in a folder as a person would, and ends whatever is left of them. */
final class Terminal implements AutoCloseable {
    /** Enough for a build from nothing. */
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private static final String NOBODY = "65534";

    record Job(Process process, Path output) {
        String said() {
            try {
                return Files.readString(output);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        void await(String what, BooleanSupplier condition) {
            Await.until(what, PATIENCE, () -> !process.isAlive() || condition.getAsBoolean());
            assertThat(process.isAlive()).withFailMessage(this::said).isTrue();
        }

        int awaitExit() {
            Await.until("it has ended", PATIENCE, () -> !process.isAlive());
            return process.exitValue();
        }
    }

    private final Path folder;
    private final List<String> prefix = new ArrayList<>();
    private final List<Process> started = new ArrayList<>();

    Terminal(Path folder) {
        this.folder = folder;
    }

    /** If this is root, gives the folder to nobody, who then runs every command. */
    void dropRoot() throws IOException {
        if (new UnixSystem().getUid() == 0) {
            run("chown", "-R", NOBODY + ":" + NOBODY, folder);
            prefix.addAll(List.of("setpriv", "--reuid", NOBODY, "--regid", NOBODY, "--clear-groups"));
        }
    }

    /** Returns the output, and fails with it unless the command succeeds. */
    String run(Object... command) throws IOException {
        return run(Map.of(), command);
    }

    String run(Map<String, ?> variables, Object... command) throws IOException {
        Job job = start(variables, command);
        assertThat(job.awaitExit()).withFailMessage(job::said).isZero();
        return job.said();
    }

    Job start(Map<String, ?> variables, Object... command) throws IOException {
        Path output = Files.createTempFile(folder, "output", ".log");
        ProcessBuilder builder = new ProcessBuilder(
                        Stream.concat(prefix.stream(), Stream.of(command).map(Object::toString))
                                .toList())
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile());
        Map<String, String> environment = builder.environment();
        environment.keySet().retainAll(List.of("PATH", "LANG"));
        environment.put("HOME", folder.toString());
        environment.put("JAVA_HOME", System.getProperty("java.home"));
        variables.forEach((name, value) -> environment.put(name, value.toString()));
        started.add(builder.start());
        return new Job(started.getLast(), output);
    }

    @Override
    public void close() {
        for (Process process : started) {
            // The parent first, or dev would restart its children.
            List<ProcessHandle> descendants = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            descendants.forEach(ProcessHandle::destroyForcibly);
            Await.until(
                    "its children are gone",
                    () -> descendants.stream()
                            .allMatch(child -> child.info().command().isEmpty()));
        }
    }
}
