package dev.payonce.bench;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/** How fast payments reach their outcomes, and what each one costs. */
final class Drain implements Benchmark {
    private static final int PAYMENTS_PER_SECOND_OF_SCALE = 1000;

    @Override
    public String name() {
        return "drain";
    }

    @Override
    public boolean compares() {
        return true;
    }

    @Override
    public List<Step> steps() {
        return List.of(Drain::backlog, Drain::endToEnd);
    }

    private static void backlog(Pipeline pipeline, Duration scale, Figures figures) {
        if (pipeline.backlog() == 0) {
            Accept.buildBacklog(pipeline, scale);
        }
        int payments = pipeline.backlog();
        pipeline.thaw();
        long start = System.nanoTime();
        pipeline.settle();
        figures.add("backlog_per_second", Load.Burst.since(start, payments).perSecond());
        pipeline.reset();
    }

    private static void endToEnd(Pipeline pipeline, Duration scale, Figures figures) {
        int payments = Math.toIntExact(scale.toSeconds() * PAYMENTS_PER_SECOND_OF_SCALE);
        pipeline.countCommits(figures);
        pipeline.thaw();
        long walBefore = pipeline.tables().walBytes();
        Map<String, Duration> cpuBefore = pipeline.cpu();
        long start = System.nanoTime();

        pipeline.load().post(Load.CROWD, payments, Until.ACCEPTED);
        pipeline.settle();

        Load.Burst burst = Load.Burst.since(start, payments);
        Map<String, Duration> cpu = pipeline.cpu();
        cpu.replaceAll((process, after) -> after.minus(cpuBefore.getOrDefault(process, Duration.ZERO)));
        figures.add("payments_per_second", burst.perSecond());
        figures.add("wal_bytes_per_payment", (double) (pipeline.tables().walBytes() - walBefore) / payments);
        cpu.forEach((process, time) -> figures.add("cpu_us_per_payment_" + process, time.toNanos() / 1e3 / payments));
        // Well under the number of cores, it would mean that a pool or a poll holds the system back.
        cpu.values().stream()
                .reduce(Duration::plus)
                .ifPresent(total -> figures.add("busy_cores", (double) total.toNanos() / burst.nanos()));
        pipeline.reset();
    }
}
