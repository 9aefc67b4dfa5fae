package dev.payonce.bench.rounds;

import dev.payonce.bench.host.BenchException;
import dev.payonce.bench.load.Load;
import dev.payonce.bench.load.Until;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.systems.Cost;
import dev.payonce.bench.systems.RunningSystem;
import java.time.Duration;

/** Every design at its top speed, from the first POST to the last outcome. */
final class Rivals {
    /** Not measured: a system that has just been thawed is still checking its connections. */
    private static final int LEAD_IN = 300;

    private static final String MISSING_EVENTS = "select 2 * count(*) - (select count(*) from event) from payment";

    private Rivals() {}

    static void measure(RunningSystem system, Duration scale, Figures figures) {
        system.countCommits(figures);
        system.thaw();
        system.load().post(Load.CONCURRENT_CLIENTS, LEAD_IN, Until.ACCEPTED);
        system.settle();
        Cost.measure(system, figures, () -> system.saturate(scale));
        system.logCostliestStatements();
        if (system.tables().number(MISSING_EVENTS) != 0) {
            throw new BenchException(system.name() + " did not write two events for each payment.");
        }
        system.reset();
        system.freeze();
        system.audit().check();
    }
}
