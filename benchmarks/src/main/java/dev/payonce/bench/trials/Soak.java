package dev.payonce.bench.trials;

import dev.payonce.bench.host.Jcmd;
import dev.payonce.bench.host.Machine;
import dev.payonce.bench.load.Until;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.report.Results;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.Sizes;
import java.time.Duration;

/** Half the top speed for a long time. Each figure has a value for each period, in order, and should stay flat. */
final class Soak implements Trial {
    private static final int PERIODS = 10;

    @Override
    public String name() {
        return "soak";
    }

    @Override
    public void run(RunningSystem system, History history, Sizes sizes, Results results) {
        Figures all = results.of(name(), system.name());
        system.reset();
        int halfLoad = (int) Math.ceil(system.saturate(sizes.scale()).perSecond() / 2);
        all.add("payments_per_second", halfLoad);
        for (int period = 1; period <= PERIODS; period++) {
            StringBuilder line = new StringBuilder("Period %d of %d:".formatted(period, PERIODS));
            measure(system, halfLoad, sizes.soak().dividedBy(PERIODS), (metric, value) -> {
                all.add(metric, value);
                line.append(" %s %.1f".formatted(metric, value));
            });
            System.err.println(line);
        }
    }

    private static void measure(RunningSystem system, int perSecond, Duration time, Figures figures) {
        figures.addLatencies("outcome", system.load().postSteadily(perSecond, time, Until.OUTCOME));
        figures.add("outbox_mb", system.tables().outboxMegabytes());
        // Between the periods, because a full collection would show in the latency.
        system.services().forEach((role, service) -> {
            if (Machine.HAS_PROC) {
                figures.add("resident_mb_" + role, Machine.residentMegabytes(service.pid()));
            }
            figures.add("live_heap_mb_" + role, Jcmd.liveMegabytes(service));
        });
        system.settle();
        system.gateway().forgetKeys();
    }
}
