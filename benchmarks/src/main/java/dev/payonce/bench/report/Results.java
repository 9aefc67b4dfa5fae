package dev.payonce.bench.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Every figure of a run. */
public final class Results {
    private static final String CELL = "%-26s";

    /** By benchmark, metric and system, each in the order of its first figure. */
    private final Map<String, Map<String, Map<String, Series>>> all = new LinkedHashMap<>();

    /** The systems of each benchmark, in the order in which they were named. */
    private final Map<String, Set<String>> columns = new HashMap<>();

    public Figures of(String benchmark, String system) {
        columns.computeIfAbsent(benchmark, _ -> new LinkedHashSet<>()).add(system);
        return (metric, value) -> all.computeIfAbsent(benchmark, _ -> new LinkedHashMap<>())
                .computeIfAbsent(metric, _ -> new LinkedHashMap<>())
                .computeIfAbsent(system, _ -> new Series(benchmark, system, metric, new ArrayList<>()))
                .values()
                .add(value);
    }

    public List<Series> series() {
        return all.values().stream()
                .flatMap(metrics -> metrics.values().stream())
                .flatMap(bySystem -> bySystem.values().stream())
                .toList();
    }

    public String json() {
        return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(series()) + "\n";
    }

    public String table() {
        StringBuilder table = new StringBuilder();
        all.forEach((benchmark, metrics) -> {
            List<String> systems = columns.getOrDefault(benchmark, Set.of()).stream()
                    .filter(system -> metrics.values().stream().anyMatch(bySystem -> bySystem.containsKey(system)))
                    .toList();
            table.append(line(benchmark, systems.stream(), systems.size() > 1 ? "ratio" : ""));
            metrics.forEach((metric, bySystem) -> {
                List<Optional<Series>> row = systems.stream()
                        .map(system -> Optional.ofNullable(bySystem.get(system)))
                        .toList();
                table.append(line(
                        "  " + metric,
                        row.stream().map(cell -> cell.map(Series::summary).orElse("-")),
                        row.getFirst().map(first -> ratios(first, row)).orElse("")));
            });
            table.append('\n');
        });
        return table + "Medians of the rounds, with the lowest and highest. A ratio is the first column over another.";
    }

    private static String ratios(Series first, List<Optional<Series>> row) {
        return row.stream()
                .skip(1)
                .map(cell -> cell.map(other -> String.format(Locale.ROOT, "%.2fx", first.median() / other.median()))
                        .orElse("-"))
                .collect(joining("  "));
    }

    private static String line(String label, Stream<String> cells, String ratios) {
        return ("%-42s".formatted(label) + cells.map(CELL::formatted).collect(joining()) + ratios).stripTrailing()
                + "\n";
    }
}
