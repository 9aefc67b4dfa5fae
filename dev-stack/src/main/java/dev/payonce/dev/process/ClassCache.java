package dev.payonce.dev.process;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An archive of a program's classes, kept beside its jar, from which the next JVM starts with less work.
 *
 * <p>One JVM writes it under a private name as it exits. Only a finished one is renamed into place, because a JVM
 * can crash on an archive that is half written.
 */
final class ClassCache {
    private static final int STOPPED_BY_SIGTERM = 143;
    // Writing takes seconds, so of several JVMs of one jar only one does it.
    private static final Set<Path> BEING_WRITTEN = ConcurrentHashMap.newKeySet();

    private record Draft(Path file, Path archive) {}

    private final Path jar;
    private @Nullable Draft draft;

    ClassCache(Path jar) {
        this.jar = jar;
    }

    /** The options for a JVM that is about to start. */
    synchronized List<String> jvmOptions() {
        Path archive = jar.resolveSibling("classes-" + buildId() + ".jsa");
        if (archive.toFile().exists()) {
            return List.of("-Xlog:disable", "-XX:SharedArchiveFile=" + archive);
        }
        if (jar.toFile().canWrite() && BEING_WRITTEN.add(archive)) {
            draft = new Draft(jar.resolveSibling("classes-" + PrivateFiles.randomHex() + ".draft"), archive);
            return List.of("-Xlog:disable", "-XX:ArchiveClassesAtExit=" + draft.file());
        }
        return List.of();
    }

    /** Keeps the archive of a JVM that did its work and then stopped in good order. Any failure only costs speed. */
    synchronized void exited(boolean wasReady, int status) {
        if (draft == null) {
            return;
        }
        if (wasReady && status == STOPPED_BY_SIGTERM) {
            files(jar.resolveSibling("."))
                    .filter(file -> file.getName().endsWith(".jsa"))
                    .forEach(File::delete);
            draft.file().toFile().renameTo(draft.archive().toFile());
        }
        draft.file().toFile().delete();
        BEING_WRITTEN.remove(draft.archive());
        draft = null;
    }

    // A hash of what the JVM checks before it uses an archive: its own version, and each jar's size and time.
    private String buildId() {
        String jars = Stream.concat(Stream.of(jar.toFile()), files(jar.resolveSibling("lib")))
                .map(file -> file + " " + file.length() + " " + file.lastModified())
                .sorted()
                .collect(joining());
        return Integer.toHexString((Runtime.version() + jars).hashCode());
    }

    private static Stream<File> files(Path folder) {
        return Stream.of(Objects.requireNonNullElse(folder.toFile().listFiles(), new File[0]));
    }
}
