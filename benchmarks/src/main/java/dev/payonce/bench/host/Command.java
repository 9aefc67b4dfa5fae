package dev.payonce.bench.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;

/** Runs one of the machine's programs. */
public final class Command {
    private Command() {}

    /** Returns its output, or throws a {@link BenchException} with that if it fails. */
    public static String run(String... words) {
        String failed = Path.of(words[0]).getFileName() + " failed: ";
        try {
            Process process =
                    new ProcessBuilder(words).redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new BenchException(failed + output.strip());
            }
            return output;
        } catch (IOException e) {
            throw new BenchException(failed + e.getMessage());
        }
    }
}
