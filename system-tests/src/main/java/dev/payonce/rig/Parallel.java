package dev.payonce.rig;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;

/** Runs numbered tasks on virtual threads. */
public final class Parallel {
    private Parallel() {}

    /** Runs the task for all the items at once. */
    public static <T> void forEach(List<T> items, Consumer<T> task) {
        run(items.size(), Math.max(1, items.size()), i -> {
            task.accept(items.get(i));
            return i;
        });
    }

    /** The results, in order. */
    public static <T> List<T> run(int tasks, int atOnce, IntFunction<T> task) {
        return IntStream.range(0, tasks)
                .boxed()
                .gather(Gatherers.mapConcurrent(atOnce, task::apply))
                .toList();
    }
}
