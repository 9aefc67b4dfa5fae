package dev.payonce.bench.rounds;

import static java.util.Objects.requireNonNull;

import dev.payonce.bench.host.Jcmd;
import dev.payonce.bench.load.Load;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.systems.Role;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.dev.process.Child;
import dev.payonce.rig.Await;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/** The API under ten times the load that a slowed database lets Payonce accept. */
final class Overload {
    /** A statement takes 256 payments at most. */
    private static final Duration STATEMENT = Duration.ofMillis(1500);

    private static final int PER_SECOND = 1750;
    private static final int PARTS = 6;

    private Overload() {}

    static void measure(RunningSystem system, Duration scale, Figures figures) {
        Duration time = scale.multipliedBy(3);
        Child api = requireNonNull(system.services().get(Role.API));
        system.reset();
        system.thawOnlyApi();
        system.tables().slowInserts(STATEMENT);
        long start = System.nanoTime();
        CompletableFuture<Void> heap = CompletableFuture.runAsync(() -> {
            Await.pauseUntil(start + time.dividedBy(PARTS).toNanos());
            figures.add("live_heap_mb_early", Jcmd.liveMegabytes(api));
            Await.pauseUntil(start + time.minus(time.dividedBy(PARTS)).toNanos());
            figures.add("live_heap_mb_late", Jcmd.liveMegabytes(api));
        });

        Load.Burst accepted = system.load().flood(PER_SECOND, time);

        heap.join();
        system.tables().restoreInserts();
        figures.add("accepts_per_second", accepted.perSecond());
        figures.add("percent_shed", 100 - 100.0 * accepted.payments() / (PER_SECOND * time.toSeconds()));
        system.reset();
    }
}
