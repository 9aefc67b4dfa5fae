package dev.payonce.bench.rounds;

import dev.payonce.bench.host.BenchException;
import dev.payonce.bench.load.Load;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.systems.BulkRun;
import dev.payonce.bench.systems.RunningSystem;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;

/** Refunds a second, from the first POST to the last outcome. */
final class Refunding {
    private static final int REFUNDS_PER_SECOND_OF_SCALE = 1000;

    private Refunding() {}

    static void measure(RunningSystem system, Duration scale, Figures figures) {
        system.reset();
        BulkRun run = new BulkRun(system, system.api());
        run.send(Math.toIntExact(scale.toSeconds() * REFUNDS_PER_SECOND_OF_SCALE), Map.of());
        List<String> ids = run.finish();
        refund(system, ids, "warm-up");
        figures.add("refunds_per_second", refund(system, ids, "measured").perSecond());
        if (system.tables().number("select count(*) from payment where amount_refunded = 200") != ids.size()) {
            throw BenchException.logged("Some refunds did not succeed");
        }
        system.reset();
    }

    private static Load.Burst refund(RunningSystem system, List<String> ids, String round) {
        long start = System.nanoTime();
        List<String> refunds = ids.stream()
                .gather(Gatherers.mapConcurrent(
                        Load.CONCURRENT_CLIENTS,
                        id -> system.api()
                                .send(
                                        "POST",
                                        "/v1/payments/" + id + "/refunds",
                                        Map.of("amount", 100),
                                        "Idempotency-Key",
                                        round + id)
                                .path("id")
                                .asString()))
                .toList();
        system.awaitUnfinished(0);
        return Load.Burst.since(start, refunds.size());
    }
}
