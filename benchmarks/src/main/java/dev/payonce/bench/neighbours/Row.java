package dev.payonce.bench.neighbours;

import static java.util.stream.Collectors.joining;

import dev.payonce.bench.neighbours.Experience.Delay;
import dev.payonce.bench.neighbours.Experience.Trouble;
import dev.payonce.bench.report.Figures;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The result of one load.
 *
 * @param deaths how often a service ended
 * @param megabytes the largest resident size of a service
 * @param particulars the figures that only this load has
 */
record Row(Neighbour neighbour, Experience experience, int deaths, double megabytes, Map<String, Double> particulars) {
    private static final String COLUMNS = "%-19s%16s%16s%16s%16s%6s%7s%7s%6s%5s  %-8s%s";

    static final String HEADING = COLUMNS.formatted(
                    "load", "checkout", "feed", "bulk", "webhook", "503", "errors", "early", "died", "MB", "goal", "")
            .stripTrailing();

    static final String LEGEND = """
            Each delay is the bystander's p99 in ms, and its ratio to the quiet period at the same gateway rate.
            "early" counts waits that ended early with 202. MB is the largest resident size of a service.""";

    private static final int MAX_MEGABYTES = 512;
    private static final int MAX_RATIO = 3;
    private static final int HARMLESS_MILLIS = 500;

    boolean meetsGoal(Row quiet) {
        boolean served = !experience.hadTrouble()
                && Stream.of(Delay.values())
                        .allMatch(delay ->
                                experience.p99Millis(delay) < HARMLESS_MILLIS || ratio(delay, quiet) <= MAX_RATIO);
        return deaths == 0 && megabytes <= MAX_MEGABYTES && (served || neighbour.isOutage());
    }

    String text(Row quiet) {
        List<Object> cells = new ArrayList<>(List.of(neighbour.name()));
        for (Delay delay : Delay.values()) {
            double millis = experience.p99Millis(delay);
            cells.add(
                    Double.isNaN(millis)
                            ? "-"
                            : String.format(Locale.ROOT, "%,.0f (%.1fx)", millis, ratio(delay, quiet)));
        }
        Stream.of(Trouble.values()).map(experience::count).forEach(cells::add);
        cells.addAll(List.of(deaths, Math.round(megabytes), meetsGoal(quiet) ? "met" : "MISSED"));
        NumberFormat number = new DecimalFormat("#,##0.#", DecimalFormatSymbols.getInstance(Locale.ROOT));
        cells.add(particulars.entrySet().stream()
                .map(figure -> figure.getKey() + " " + number.format(figure.getValue()))
                .collect(joining(", ")));
        return COLUMNS.formatted(cells.toArray()).stripTrailing();
    }

    void addTo(Figures figures, Row quiet) {
        for (Delay delay : Delay.values()) {
            if (Double.isFinite(ratio(delay, quiet))) {
                figures.add(metric(delay) + "_p99_ms", experience.p99Millis(delay));
                figures.add(metric(delay) + "_ratio", ratio(delay, quiet));
            }
        }
        for (Trouble trouble : Trouble.values()) {
            figures.add(metric(trouble), experience.count(trouble));
        }
        figures.add("deaths", deaths);
        figures.add("resident_mb", megabytes);
        particulars.forEach(figures::add);
        figures.add("goal_met", meetsGoal(quiet) ? 1 : 0);
    }

    private double ratio(Delay delay, Row quiet) {
        return experience.p99Millis(delay) / quiet.experience.p99Millis(delay);
    }

    private static String metric(Enum<?> kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
