package dev.payonce.rig;

import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Runs numbered tasks on virtual threads. */
public final class Parallel {
    private Parallel() {}

    /** The results, in order. */
    public static <T> List<T> run(int tasks, int atOnce, IntFunction<T> task) {
        return IntStream.range(0, tasks)
                .boxed()
                .gather(Gatherers.mapConcurrent(atOnce, task::apply))
                .toList();
    }
}
