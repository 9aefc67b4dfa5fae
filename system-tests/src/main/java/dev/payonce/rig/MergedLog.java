package dev.payonce.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.function.Consumer;

/** One file for the output of all of a run's programs. Each line has the time and the program's name. */
public final class MergedLog implements AutoCloseable {
    private final PrintStream out;

    public MergedLog(Path file) {
        try {
            Files.createDirectories(file.toAbsolutePath().getParent());
            out = new PrintStream(Files.newOutputStream(file), true, UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Consumer<String> of(String name) {
        return line -> out.printf("%tT.%<tL %-9s %s%n", LocalTime.now(ZoneOffset.UTC), name, line);
    }

    @Override
    public void close() {
        out.close();
    }
}
