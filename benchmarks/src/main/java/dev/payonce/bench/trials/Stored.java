package dev.payonce.bench.trials;

import dev.payonce.bench.report.Figures;
import dev.payonce.bench.report.Results;
import dev.payonce.bench.systems.Cost;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.Sizes;
import java.util.List;

/** The top speed with many finished payments stored and with none, and the room that they take. */
final class Stored implements Trial {
    private static final int TIMES_ROUNDS = 3;

    /** Only the last 90 days' payments have events. */
    private static final String EVENT_BYTES = """
            select pg_total_relation_size('event') / count(*) from event where version = 1""";

    private static final String PAYMENT_BYTES = "select pg_total_relation_size('payment') / count(*) from payment";

    @Override
    public String name() {
        return "stored";
    }

    @Override
    public List<History.Size> histories() {
        return List.of(History.Size.LARGE, History.Size.EMPTY);
    }

    @Override
    public void run(RunningSystem system, History history, Sizes sizes, Results results) {
        Figures figures = results.of(name(), history.size().system());
        if (history.size() == History.Size.EMPTY) {
            system.reset();
        }
        // The slowest part of a checkpoint's cycle: the first write to each page logs all of it.
        system.tables().execute("checkpoint");
        for (int round = 0; round < TIMES_ROUNDS * sizes.rounds(); round++) {
            Cost.measure(system, figures, () -> system.saturate(sizes.scale()));
            system.gateway().forgetKeys();
        }
        system.logCostliestStatements();
        // With their indexes. Bytes for each payment are megabytes for a million.
        figures.add("payment_mb_per_million", (double) system.tables().number(PAYMENT_BYTES));
        figures.add("event_mb_per_million", (double) system.tables().number(EVENT_BYTES));
    }
}
