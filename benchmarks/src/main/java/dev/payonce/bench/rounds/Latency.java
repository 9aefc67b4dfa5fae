package dev.payonce.bench.rounds;

import dev.payonce.bench.load.Load;
import dev.payonce.bench.load.Until;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.systems.RunningSystem;
import java.time.Duration;

/** How long a client waits at a load that both systems carry with ease. */
final class Latency {
    private static final int PER_SECOND = 100;

    /** Not measured: a system that has just been thawed is still checking its connections. */
    private static final Duration LEAD_IN = Duration.ofSeconds(1);

    private Latency() {}

    static void measure(RunningSystem system, Duration scale, Figures figures) {
        Load load = system.load();
        system.reset();
        load.postSteadily(PER_SECOND, LEAD_IN, Until.OUTCOME);
        figures.addLatencies("outcome", load.postSteadily(PER_SECOND, scale.dividedBy(2), Until.OUTCOME));
        figures.addLatencies("accept", load.postSteadily(PER_SECOND, scale.dividedBy(2), Until.ACCEPTED));
        system.reset();
    }
}
