package dev.payonce.bench.trials;

import static java.util.Objects.requireNonNull;

import dev.payonce.bench.host.BenchException;
import dev.payonce.bench.host.Jcmd;
import dev.payonce.bench.load.JsonApi;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.report.Results;
import dev.payonce.bench.report.Series;
import dev.payonce.bench.systems.BulkRun;
import dev.payonce.bench.systems.Role;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.Sizes;
import dev.payonce.dev.process.Child;
import dev.payonce.rig.Api;
import dev.payonce.rig.Http.Reply;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Each endpoint and page, one request at a time, on a small history and a large one. Neither should be the slower. */
final class Interfaces implements Trial {
    private static final int WAITING = 2000;
    private static final int HEAP_SAMPLES = 4;
    private static final int ROWS_PER_PROBE = 20_000;

    /** A round of one kind of request ends after this long, with fewer requests. */
    private static final Duration ROUND_LIMIT = Duration.ofSeconds(1);

    private static final String OLDEST_TRANSACTION = """
            select coalesce(extract(epoch from max(clock_timestamp() - xact_start)) * 1000, 0)::bigint
            from pg_stat_activity where application_name = 'payonce'
            """;

    @Override
    public String name() {
        return "interfaces";
    }

    @Override
    public List<History.Size> histories() {
        return List.of(History.Size.LARGE, History.Size.SMALL);
    }

    @Override
    public void run(RunningSystem system, History history, Sizes sizes, Results results) {
        Figures figures = results.of(name(), history.size().system());
        Api console = system.logInToConsole();
        // The same unfinished work at either size, so that the pages about it have something to show.
        BulkRun waiting = new BulkRun(system, system.api());
        waiting.send(WAITING, BulkRun.nextWeek());
        system.tables().execute("update outbox set failures = 6, last_error = 'create: HTTP 502' where id % 100 = 0");

        inRounds(new Reads(system, new JsonApi(console), history).all(), sizes, figures);
        export(system, console, figures);
        Writes writes = new Writes(system);
        inRounds(writes.all(), sizes, figures);
        inRounds(writes.reconciling(), sizes, figures);
        system.logCostliestStatements();

        waiting.cancel();
        writes.finish();
        system.settle();
    }

    private static void inRounds(List<TimedRequest> timedRequests, Sizes sizes, Figures figures) {
        long requests = sizes.scale().toSeconds();
        // The first pass warms the API up.
        timedRequests.forEach(timed -> time(timed, requests, (_, _) -> {}));
        for (int round = 0; round < sizes.rounds(); round++) {
            timedRequests.forEach(timed -> time(timed, requests, figures));
        }
    }

    /** Adds the median. A wrong answer, such as the 503 for a statement that took too long, does not end the run. */
    private static void time(TimedRequest timed, long requests, Figures figures) {
        List<Double> millis = new ArrayList<>();
        long end = System.nanoTime() + ROUND_LIMIT.toNanos();
        do {
            TimedRequest.Request request = timed.next().get();
            long start = System.nanoTime();
            Reply reply = request.sendOnce();
            millis.add((System.nanoTime() - start) / 1e6);
            if (!reply.isSuccess() || !reply.body().contains(timed.expectedText())) {
                System.err.printf(
                        "%s got %d, and should show %s.%n", request.path(), reply.status(), timed.expectedText());
                figures.add(timed.name() + "_FAILED_with_status", reply.status());
                return;
            }
        } while (millis.size() < requests && System.nanoTime() - end < 0);
        figures.add(timed.name() + "_ms", Series.medianOf(millis));
    }

    /** Of the largest account. The time leaves out the full collection for each sample of the heap. */
    private static void export(RunningSystem system, Api console, Figures figures) {
        Child api = requireNonNull(system.services().get(Role.API));
        String path = "/console/payments.csv?account=" + system.tables().text("select id from account where seq = 1");
        long expected = system.tables().number("select count(*) from payment where account_seq = 1");
        long rows = 0;
        long oldest = 0;
        long start = System.nanoTime();
        try (BufferedReader csv = console.stream(path)) {
            csv.readLine();
            for (; csv.readLine() != null; rows++) {
                if (rows % ROWS_PER_PROBE == 0) {
                    oldest = Math.max(oldest, system.tables().number(OLDEST_TRANSACTION));
                }
                if (rows % Math.ceilDiv(expected, HEAP_SAMPLES) == 0) {
                    long paused = System.nanoTime();
                    figures.add("export_live_heap_mb", Jcmd.liveMegabytes(api));
                    start += System.nanoTime() - paused;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (rows != expected) {
            throw new BenchException("The export has %d rows and not %d.".formatted(rows, expected));
        }
        figures.add("export_us_per_row", (System.nanoTime() - start) / 1e3 / rows);
        figures.add("export_oldest_transaction_ms", (double) oldest);
    }
}
