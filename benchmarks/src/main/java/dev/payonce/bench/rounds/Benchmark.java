package dev.payonce.bench.rounds;

import dev.payonce.bench.report.Figures;
import dev.payonce.bench.systems.Design;
import dev.payonce.bench.systems.RunningSystem;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/**
 * Measurements that are asked for by one name.
 *
 * @param measures which systems have what it measures
 * @param steps in each round, every system takes a step before any takes the next
 */
public record Benchmark(String name, Predicate<Design> measures, List<Step> steps) {
    /** Finds every system frozen, and thaws what it needs of this one. */
    public interface Step {
        void run(RunningSystem system, Duration scale, Figures figures);
    }

    Benchmark(String name, Predicate<Design> measures, Step... steps) {
        this(name, measures, List.of(steps));
    }
}
