package dev.payonce.dev;

import static java.util.stream.Collectors.joining;

import dev.payonce.dev.process.PrivateFiles;
import dev.payonce.dev.process.Processes;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Remembers the processes of one {@code dev}, so that the next can end them if that one was killed. */
record LeftoverProcesses(Path file) {
    // Linux counts a start time from the time of boot, which moves a little when the clock is corrected.
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(2);

    /** One line for this process, then one for each child: the pid and the start time. */
    void record(Stream<ProcessHandle> children) {
        PrivateFiles.write(
                file,
                Stream.concat(Stream.of(ProcessHandle.current()), children)
                        .flatMap(process -> process.info().startInstant().map(at -> process.pid() + " " + at).stream())
                        .collect(joining("\n")));
    }

    /** Kills those that still run, and returns how many they were. */
    int kill() {
        List<String> lines = PrivateFiles.keep(file, "").lines().toList();
        // If the dev that started them is alive, this folder is a copy of its folder, and they are still in use.
        if (lines.isEmpty() || find(lines.getFirst()).isPresent()) {
            return 0;
        }
        List<ProcessHandle> running =
                lines.stream().flatMap(line -> find(line).stream()).toList();
        running.forEach(Processes::kill);
        return running.size();
    }

    // The start time is compared too, because another program may have the pid by now.
    private static Optional<ProcessHandle> find(String line) {
        String[] fields = line.split(" ", 2);
        Instant recorded = Instant.parse(fields[1]);
        return ProcessHandle.of(Long.parseLong(fields[0]))
                .filter(Processes::isRunning)
                .filter(process -> process.info()
                        .startInstant()
                        .filter(at -> Duration.between(at, recorded).abs().compareTo(CLOCK_SLACK) <= 0)
                        .isPresent());
    }
}
