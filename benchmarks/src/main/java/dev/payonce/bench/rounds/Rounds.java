package dev.payonce.bench.rounds;

import dev.payonce.bench.designs.Payonce;
import dev.payonce.bench.report.Results;
import dev.payonce.bench.systems.Design;
import dev.payonce.bench.systems.Role;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.Sizes;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** The short benchmarks, in which the systems take turns. */
public final class Rounds {
    public static final String RIVALS = "rivals";

    private static final Predicate<Design> PAYONCE = Payonce.class::isInstance;
    private static final Predicate<Design> THREE_SERVICES = Rounds::hasThreeServices;

    public static final List<Benchmark> ALL = List.of(
            new Benchmark(RIVALS, _ -> true, Rivals::measure),
            new Benchmark("accept", THREE_SERVICES, Accept::oneClient, Accept::manyClients),
            new Benchmark("drain", THREE_SERVICES, Drain::backlog, Drain::endToEnd),
            new Benchmark("latency", THREE_SERVICES, Latency::measure),
            new Benchmark("slow-gateway", THREE_SERVICES, (system, _, figures) -> SlowGateway.measure(system, figures)),
            new Benchmark("overload", THREE_SERVICES, Overload::measure),
            new Benchmark("refunds", PAYONCE, Refunding::measure),
            new Benchmark("events", PAYONCE, Deliveries::measure),
            new Benchmark("reconcile", PAYONCE, (system, _, figures) -> Reconciling.measure(system, figures)),
            new Benchmark("billing", PAYONCE, Billing::waiting, Billing::scheduled),
            new Benchmark("pacing", PAYONCE, Pacing::measure));

    private Rounds() {}

    public static void run(List<Benchmark> benchmarks, List<RunningSystem> systems, Sizes sizes, Results results) {
        for (int round = 1; round <= sizes.rounds(); round++) {
            for (Benchmark benchmark : benchmarks) {
                System.err.printf("Round %d of %d: %s%n", round, sizes.rounds(), benchmark.name());
                alternate(benchmark, systems, sizes.scale(), results);
            }
            // What accept has left for drain must not reach the next round, or its audit.
            systems.stream().filter(system -> system.backlog() > 0).forEach(system -> {
                system.reset();
                system.freeze();
            });
        }
    }

    private static void alternate(Benchmark benchmark, List<RunningSystem> systems, Duration scale, Results results) {
        for (Benchmark.Step step : benchmark.steps()) {
            for (RunningSystem system : systems) {
                if (benchmark.measures().test(system.design())) {
                    step.run(system, scale, results.of(benchmark.name(), system.name()));
                    system.freeze();
                }
            }
        }
    }

    private static boolean hasThreeServices(Design design) {
        return design.roles().contains(Role.API);
    }
}
