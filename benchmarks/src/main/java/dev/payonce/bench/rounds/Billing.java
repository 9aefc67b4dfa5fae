package dev.payonce.bench.rounds;

import dev.payonce.bench.load.Until;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.systems.BulkRun;
import dev.payonce.bench.systems.RunningSystem;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;

/** Half a million renewals at the default rate: accepting them, checkout behind them, their report and their cancel. */
final class Billing {
    static final int DEFAULT_RATE = 40;

    private static final int PAYMENTS_PER_SECOND_OF_SCALE = 50_000;
    private static final int CHECKOUTS_PER_SECOND = 8;
    private static final int SMALL_RUN = 50;

    private static final String LONGEST_WRITE = """
            select coalesce(max(extract(epoch from clock_timestamp() - xact_start) * 1000), 0)::bigint
            from pg_stat_activity where backend_xid is not null and backend_type = 'client backend'""";

    private Billing() {}

    static void waiting(RunningSystem system, Duration scale, Figures figures) {
        system.reset();
        system.setRate(DEFAULT_RATE);
        BulkRun run = new BulkRun(system, system.api());
        figures.add("accept_seconds", run.send(size(scale), Map.of()).nanos() / 1e9);
        figures.add("replays_per_second", run.send(size(scale) / 10, Map.of()).perSecond());
        checkout("behind_bulk", system, scale, figures);

        BulkRun small = new BulkRun(system, system.newAccount());
        figures.add("second_account_seconds", seconds(() -> {
            small.send(SMALL_RUN, Map.of());
            small.finish();
        }));
        figures.add("report_seconds", seconds(run::report));
        cancel(run, system, scale, figures);
        figures.add("report_seconds_after_cancel", seconds(run::report));
        system.setRate(0);
        system.reset();
    }

    private static void cancel(BulkRun run, RunningSystem system, Duration scale, Figures figures) {
        String marked =
                "select count(*) from payment where account_seq = 1 and batch = '%s' and status in ('processing', 'unknown', 'succeeded') and marked"
                        .formatted(run.batch());
        long start = System.nanoTime();
        figures.add("cancel_answer_seconds", seconds(run::cancel));
        long markedAtAnswer = system.tables().number(marked);
        CompletableFuture<Void> checkout =
                CompletableFuture.runAsync(() -> checkout("during_cancel", system, scale, figures));
        AtomicLong longest = new AtomicLong();
        system.awaitZero(
                () -> {
                    longest.accumulateAndGet(system.tables().number(LONGEST_WRITE), Math::max);
                    return system.tables().unfinished(run.batch());
                },
                Duration.ofMillis(100));
        double took = (System.nanoTime() - start) / 1e9;
        checkout.join();
        figures.add("cancel_done_seconds", took);
        figures.add("longest_write_ms_in_cancel", (double) longest.get());
        figures.add("marked_after_cancel", (double) (system.tables().number(marked) - markedAtAnswer));
        run.finish();
    }

    static void scheduled(RunningSystem system, Duration scale, Figures figures) {
        system.reset();
        system.setRate(DEFAULT_RATE);
        new BulkRun(system, system.api())
                .send(
                        size(scale),
                        Map.of(
                                "priority",
                                "interactive",
                                "scheduled_at",
                                Instant.now().plus(Duration.ofDays(7)).toString()));
        checkout("behind_scheduled", system, scale, figures);
        system.setRate(0);
        system.tables().empty();
    }

    private static void checkout(String when, RunningSystem system, Duration scale, Figures figures) {
        Histogram nanos = system.load()
                .postSteadily(CHECKOUTS_PER_SECOND, scale.multipliedBy(3).dividedBy(2), Until.OUTCOME);
        figures.add("p99_ms_" + when, nanos.getValueAtPercentile(99) / 1e6);
    }

    private static int size(Duration scale) {
        return Math.toIntExact(scale.toSeconds() * PAYMENTS_PER_SECOND_OF_SCALE);
    }

    private static double seconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }
}
