package dev.payonce.bench.report;

import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** One figure, with a value for each round. Its components are the members of the JSON file. */
public record Series(String benchmark, String system, String metric, List<Double> values) {
    public double median() {
        return medianOf(values);
    }

    public static double medianOf(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    public double min() {
        return Collections.min(values);
    }

    public double max() {
        return Collections.max(values);
    }

    /** The median and, if there are several rounds, the lowest and the highest. */
    String summary() {
        return values.size() == 1
                ? rounded(median())
                : "%s (%s to %s)".formatted(rounded(median()), rounded(min()), rounded(max()));
    }

    private static String rounded(double value) {
        return String.format(
                Locale.ROOT, value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : value >= 1 ? "%.2f" : "%.3f", value);
    }
}
