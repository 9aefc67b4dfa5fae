package dev.payonce.bench.trials;

import dev.payonce.bench.report.Results;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.Sizes;
import java.util.List;

/** The long benchmarks, which share one warmed Payonce. */
public final class Trials {
    /** Interfaces comes before stored, whose load would count as recent activity on the large history. */
    public static final List<Trial> ALL =
            List.of(new Idle(), new Snapshot(), new Soak(), new Interfaces(), new Stored());

    private Trials() {}

    /** A large history gets a server that is sized for it, as in the AWS stack. Both sizes then run on that. */
    public static List<String> postgresSettings(List<Trial> chosen) {
        return chosen.stream().anyMatch(trial -> trial.histories().contains(History.Size.LARGE))
                ? List.of("shared_buffers=2GB", "max_wal_size=16GB")
                : List.of();
    }

    /** Each history is written once, for all the trials that use it. */
    public static void run(List<Trial> chosen, RunningSystem payonce, Sizes sizes, Results results) {
        // This fixes the order of the columns, and so which way up the ratios are.
        chosen.forEach(trial -> trial.histories().forEach(size -> results.of(trial.name(), size.system())));
        for (History.Size size : History.Size.values()) {
            List<Trial> trials = chosen.stream()
                    .filter(trial -> trial.histories().contains(size))
                    .toList();
            if (trials.isEmpty()) {
                continue;
            }
            History history = History.of(size, sizes.stored());
            long start = System.nanoTime();
            history.write(payonce);
            System.err.printf("Stored %,d payments in %.0f s%n", history.payments(), (System.nanoTime() - start) / 1e9);
            for (Trial trial : trials) {
                System.err.printf("Running %s%n", trial.name());
                trial.run(payonce, history, sizes, results);
            }
            payonce.freeze();
        }
    }
}
