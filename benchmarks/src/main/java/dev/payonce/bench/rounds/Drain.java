package dev.payonce.bench.rounds;

import dev.payonce.bench.load.Load;
import dev.payonce.bench.load.Until;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.systems.Cost;
import dev.payonce.bench.systems.RunningSystem;
import java.time.Duration;

/** How fast payments reach their outcomes, and what each one costs. */
final class Drain {
    private static final int PAYMENTS_PER_SECOND_OF_SCALE = 1000;

    private Drain() {}

    static void backlog(RunningSystem system, Duration scale, Figures figures) {
        if (system.backlog() == 0) {
            Accept.buildBacklog(system, scale);
        }
        int payments = system.backlog();
        system.thaw();
        long start = System.nanoTime();
        system.settle();
        figures.add("backlog_per_second", Load.Burst.since(start, payments).perSecond());
        system.reset();
    }

    static void endToEnd(RunningSystem system, Duration scale, Figures figures) {
        int payments = Math.toIntExact(scale.toSeconds() * PAYMENTS_PER_SECOND_OF_SCALE);
        system.countCommits(figures);
        system.thaw();
        Cost.measure(system, figures, () -> {
            long start = System.nanoTime();
            system.load().post(Load.CONCURRENT_CLIENTS, payments, Until.ACCEPTED);
            system.settle();
            return Load.Burst.since(start, payments);
        });
        system.reset();
    }
}
