package dev.payonce.dev;

import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.function.Consumer;

/** The merged log: each line has the time and the name of the process that wrote it. */
final class Log {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("HH:mm:ss.SSS");

    private Log() {}

    static Consumer<String> of(String name) {
        return line -> System.out.println(
                "%s %-9s| %s".formatted(TIME.format(LocalTime.now(ZoneId.systemDefault())), name, line));
    }

    static void say(String line) {
        of("dev").accept(line);
    }

    static String oneLine(Throwable failure) {
        return String.valueOf(failure.getMessage()).strip().replaceAll("\\s+", " ");
    }
}
