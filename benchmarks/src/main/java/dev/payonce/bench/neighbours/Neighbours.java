package dev.payonce.bench.neighbours;

import dev.payonce.bench.host.Machine;
import dev.payonce.bench.report.Results;
import dev.payonce.bench.systems.Design;
import dev.payonce.bench.systems.Network;
import dev.payonce.bench.systems.Role;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.SharedServers;
import dev.payonce.bench.systems.Sizes;
import dev.payonce.dev.process.Program;
import dev.payonce.rig.Await;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the loads one after another on one stack, and prints a row for each. */
public final class Neighbours {
    public static final String NAME = "neighbours";

    /** The bystander speeds up to this many times its usual pace. Cold services could not keep up with that at once. */
    private static final int WARM_UP_PACE = 10;

    /** The product with its default settings. */
    private record Defaults(String name) implements Design {
        @Override
        public Program program(Role role, Program payonce, Network network) {
            return payonce;
        }
    }

    private Neighbours() {}

    public static void run(List<Neighbour> chosen, SharedServers servers, Sizes sizes, Results results) {
        RunningSystem system = new RunningSystem(new Defaults("payonce"), servers);
        String machine = Machine.describe() + "; " + system.tables().describe() + ".";
        try (Bystander bystander = new Bystander(system)) {
            System.err.printf("Warming up for %d s%n", sizes.warmup().toSeconds());
            LoadRun.run(
                    new Neighbour("warm-up", Neighbour.UNLIMITED, false, Neighbours::warmUp), system, bystander, sizes);

            System.out.println(Row.HEADING);
            Map<Integer, Row> quietByRate = new HashMap<>();
            for (Neighbour neighbour : chosen) {
                Row quiet = quietByRate.computeIfAbsent(neighbour.rate(), rate -> {
                    Row row = LoadRun.run(Neighbour.quiet(rate), system, bystander, sizes)
                            .orElseThrow();
                    report(row, row, results);
                    return row;
                });
                LoadRun.run(neighbour, system, bystander, sizes).ifPresent(row -> report(row, quiet, results));
            }
        }
        System.out.printf("%n%s%n%s%n", Row.LEGEND, machine);
    }

    private static void warmUp(LoadRun run) {
        for (int pace = 1; pace <= WARM_UP_PACE; pace++) {
            run.bystander().measure(pace, () -> Await.pause(run.sizes().warmup().dividedBy(WARM_UP_PACE)));
        }
    }

    private static void report(Row row, Row quiet, Results results) {
        System.out.println(row.text(quiet));
        row.addTo(results.of(NAME + "/" + row.neighbour().name(), "payonce"), quiet);
    }
}
