package dev.payonce.bench.trials;

import dev.payonce.bench.load.Until;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.report.Results;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.Sizes;
import dev.payonce.dev.parts.Postgres;
import dev.payonce.rig.Await;
import java.time.Duration;

/** What the services ask of the database when there is no work, and how soon they then finish a payment. */
final class Idle implements Trial {
    private static final int TIMES_SCALE = 6;
    private static final String STATEMENTS =
            "select coalesce(sum(calls), 0) from pg_stat_statements where toplevel and userid = '%s'::regrole"
                    .formatted(Postgres.SERVICE_ROLE);

    @Override
    public String name() {
        return "idle";
    }

    @Override
    public void run(RunningSystem system, History history, Sizes sizes, Results results) {
        Figures figures = results.of(name(), system.name());
        Duration quiet = sizes.scale().multipliedBy(TIMES_SCALE);
        system.reset();
        for (int round = 0; round < sizes.rounds(); round++) {
            long before = system.tables().number(STATEMENTS);
            Await.pause(quiet);
            figures.add(
                    "statements_per_second",
                    (double) (system.tables().number(STATEMENTS) - before) / quiet.toSeconds());
            long start = System.nanoTime();
            system.load().post(1, 1, Until.OUTCOME);
            figures.add("first_payment_ms", (System.nanoTime() - start) / 1e6);
        }
        system.logCostliestStatements();
        system.settle();
    }
}
