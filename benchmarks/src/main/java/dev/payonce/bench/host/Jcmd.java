package dev.payonce.bench.host;

import dev.payonce.dev.process.Child;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Asks a running JVM through the JDK's {@code jcmd}. */
public final class Jcmd {
    private Jcmd() {}

    public static String run(Child jvm, String... command) {
        List<String> words = new ArrayList<>(
                List.of(Path.of(System.getProperty("java.home"), "bin", "jcmd").toString(), Long.toString(jvm.pid())));
        words.addAll(List.of(command));
        return Command.run(words.toArray(String[]::new));
    }

    /** The heap in use after a full collection, which the histogram's last number gives. */
    public static double liveMegabytes(Child jvm) {
        String histogram = run(jvm, "GC.class_histogram").strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / 0x1p20;
    }
}
