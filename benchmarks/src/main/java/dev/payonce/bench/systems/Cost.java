package dev.payonce.bench.systems;

import dev.payonce.bench.load.Load;
import dev.payonce.bench.report.Figures;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;

/** What a running system spends on each payment of a burst. */
public final class Cost {
    private Cost() {}

    /** The burst must return only once its payments have their outcomes. */
    public static Load.Burst measure(RunningSystem system, Figures figures, Supplier<Load.Burst> work) {
        long walBefore = system.tables().walBytes();
        Map<String, Duration> cpuBefore = system.cpu();
        Load.Burst burst = work.get();
        Map<String, Duration> cpu = system.cpu();
        cpu.replaceAll((process, after) -> after.minus(cpuBefore.getOrDefault(process, Duration.ZERO)));

        figures.add("payments_per_second", burst.perSecond());
        figures.add("wal_bytes_per_payment", (double) (system.tables().walBytes() - walBefore) / burst.payments());
        cpu.values().stream().reduce(Duration::plus).ifPresent(total -> {
            // Well under the number of cores, it would mean that a pool or a poll limits the system.
            figures.add("busy_cores", (double) total.toNanos() / burst.nanos());
            figures.add("cpu_us_per_payment", total.toNanos() / 1e3 / burst.payments());
        });
        cpu.forEach((process, time) ->
                figures.add("cpu_us_per_payment_" + process, time.toNanos() / 1e3 / burst.payments()));
        return burst;
    }
}
