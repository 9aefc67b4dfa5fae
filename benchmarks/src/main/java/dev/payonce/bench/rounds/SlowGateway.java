package dev.payonce.bench.rounds;

import dev.payonce.bench.load.Load;
import dev.payonce.bench.load.Until;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.systems.RunningSystem;
import java.time.Duration;

/** How full one worker keeps its 1,000 slots when every gateway call takes two seconds. */
final class SlowGateway {
    private static final int SLOTS = 1000;
    private static final Duration CALL = Duration.ofSeconds(2);
    private static final int CALLS_PER_PAYMENT = 2;
    private static final int BACKLOG = 9 * SLOTS;

    /** Payments finish in waves, so the clock runs from the middle of one wave to the middle of another. */
    private static final int MARGIN = 3 * SLOTS / 2;

    private SlowGateway() {}

    static void measure(RunningSystem system, Figures figures) {
        system.reset();
        system.thawOnlyApi();
        system.load().post(Load.CONCURRENT_CLIENTS, BACKLOG, Until.ACCEPTED);
        system.gateway().latency((int) CALL.toMillis());
        system.thaw();

        system.awaitUnfinished(BACKLOG - MARGIN);
        long start = System.nanoTime();
        system.awaitUnfinished(MARGIN);
        double perSecond = Load.Burst.since(start, BACKLOG - 2 * MARGIN).perSecond();

        system.gateway().latency((int) system.network().gatewayCall().toMillis());
        figures.add("payments_per_second", perSecond);
        figures.add("percent_of_ideal", 100 * perSecond * CALL.toSeconds() * CALLS_PER_PAYMENT / SLOTS);
        system.reset();
    }
}
