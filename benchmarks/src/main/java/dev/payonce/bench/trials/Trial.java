package dev.payonce.bench.trials;

import dev.payonce.bench.report.Results;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.Sizes;
import java.util.List;

/** A long measurement of Payonce alone, which runs only if it is named. List a new one in {@link Trials#ALL}. */
public interface Trial {
    String name();

    /** It runs once on each of these, which all trials share. */
    default List<History.Size> histories() {
        return List.of(History.Size.EMPTY);
    }

    /** Finds the system running and settled, and leaves it so. */
    void run(RunningSystem system, History history, Sizes sizes, Results results);
}
