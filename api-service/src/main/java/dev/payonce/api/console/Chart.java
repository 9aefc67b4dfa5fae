package dev.payonce.api.console;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.core.operations.RecentActivity;
import dev.payonce.core.operations.RecentActivity.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Bars over time, in a drawing that is ten units wide for each slice and a hundred high. */
record Chart(String title, List<Layer> legend, String top, String middle, List<Bar> bars, int uncounted) {
    static final int STEP = 10;
    static final int WIDTH = STEP * RecentActivity.SLICES;
    private static final int HEIGHT = 100;

    record Bar(String tone, int x, double y, double height, String label) {}

    /** Each layer starts at the axis and covers those before it. */
    record Layer(String tone, String label, ToDoubleFunction<Slice> top) {}

    static List<Chart> of(List<Slice> slices) {
        return List.of(accepted(slices), outcomes(slices), timeToOutcome(slices));
    }

    private static Chart accepted(List<Slice> slices) {
        List<Layer> layers = List.of(new Layer("accent", "per 10 s", Slice::accepted));
        return of("Accepted", slices, layers, slice -> Formats.number(slice.accepted()) + " accepted", Chart::count);
    }

    private static Chart outcomes(List<Slice> slices) {
        List<Layer> layers = List.of(
                new Layer("bad", "failed", slice -> slice.succeeded() + slice.failed()),
                new Layer("good", "succeeded", Slice::succeeded));
        Function<Slice, String> label = slice ->
                Formats.number(slice.succeeded()) + " succeeded, " + Formats.number(slice.failed()) + " failed";
        return of("Outcomes", slices, layers, label, Chart::count);
    }

    private static Chart timeToOutcome(List<Slice> slices) {
        List<Layer> layers = List.of(
                new Layer("faint", "p95", slice -> millis(slice.p95())),
                new Layer("accent", "median", slice -> millis(slice.median())));
        Function<Slice, String> label = slice -> "median " + Formats.seconds(requireNonNullElse(slice.median(), 0.0))
                + ", p95 " + Formats.seconds(requireNonNullElse(slice.p95(), 0.0));
        return of("Time to outcome", slices, layers, label, millis -> Formats.seconds(millis / 1000));
    }

    private static Chart of(
            String title,
            List<Slice> slices,
            List<Layer> layers,
            Function<Slice, String> label,
            DoubleFunction<String> axis) {
        double top = roundUp(
                slices.stream().mapToDouble(layers.getFirst().top()).max().orElse(0));
        List<Bar> bars = new ArrayList<>();
        for (Layer layer : layers) {
            for (int age = 0; age < slices.size(); age++) {
                Slice slice = slices.get(age);
                double value = layer.top().applyAsDouble(slice);
                if (value > 0) {
                    // Even the smallest value gets a visible bar.
                    double height = Math.max(1, Math.round(value / top * HEIGHT));
                    String text = Formats.clock(slice.start()) + ": " + label.apply(slice);
                    bars.add(new Bar(layer.tone(), WIDTH - STEP * (age + 1) + 1, HEIGHT - height, height, text));
                }
            }
        }
        int uncounted = RecentActivity.SLICES - slices.size();
        return new Chart(title, layers.reversed(), axis.apply(top), axis.apply(top / 2), bars, uncounted);
    }

    /** Rounds up to a number whose half is round too, since both label the axis. */
    private static double roundUp(double value) {
        double power = Math.pow(10, Math.floor(Math.log10(Math.max(value, 10))));
        return power
                * DoubleStream.of(1, 2, 3, 4, 6, 8)
                        .filter(step -> step * power >= value)
                        .findFirst()
                        .orElse(10);
    }

    private static double millis(@Nullable Double seconds) {
        return seconds == null ? 0 : seconds * 1000;
    }

    private static String count(double value) {
        return Formats.number(Math.round(value));
    }
}
