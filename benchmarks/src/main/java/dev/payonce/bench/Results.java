package dev.payonce.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Every figure of a run. */
final class Results {
    private static final String CELL = "%-28s";

    /** By benchmark, metric and system, each in the order of its first figure. */
    private final Map<String, Map<String, Map<String, Series>>> all = new LinkedHashMap<>();

    private final Set<String> systems = new LinkedHashSet<>();

    Figures of(String benchmark, String system) {
        systems.add(system);
        return (metric, value) -> all.computeIfAbsent(benchmark, _ -> new LinkedHashMap<>())
                .computeIfAbsent(metric, _ -> new LinkedHashMap<>())
                .computeIfAbsent(system, _ -> new Series(benchmark, system, metric, new ArrayList<>()))
                .values()
                .add(value);
    }

    String json() {
        List<Series> series = all.values().stream()
                .flatMap(metrics -> metrics.values().stream())
                .flatMap(bySystem -> bySystem.values().stream())
                .toList();
        return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(series) + "\n";
    }

    String table() {
        StringBuilder table = new StringBuilder();
        all.forEach((benchmark, metrics) -> {
            table.append(line(benchmark, systems.stream(), systems.size() > 1 ? "ratio" : ""));
            metrics.forEach((metric, bySystem) -> table.append(line(
                    "  " + metric,
                    bySystem.values().stream().map(Series::summary),
                    ratios(List.copyOf(bySystem.values())))));
            table.append('\n');
        });
        return table + "Medians of the rounds, with the lowest and highest. A ratio is the first system over another.";
    }

    private static String ratios(List<Series> row) {
        return row.stream()
                .skip(1)
                .map(other -> String.format(Locale.ROOT, "%.2fx", row.getFirst().median() / other.median()))
                .collect(joining("  "));
    }

    private static String line(String label, Stream<String> cells, String ratios) {
        return ("%-33s".formatted(label) + cells.map(CELL::formatted).collect(joining()) + ratios).stripTrailing()
                + "\n";
    }
}
