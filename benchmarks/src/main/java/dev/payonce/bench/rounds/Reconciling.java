package dev.payonce.bench.rounds;

import static java.util.Objects.requireNonNull;

import dev.payonce.bench.host.BenchException;
import dev.payonce.bench.host.Jcmd;
import dev.payonce.bench.load.JsonApi;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.systems.BulkRun;
import dev.payonce.bench.systems.Role;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.rig.Await;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The time and the worker's memory to reconcile 10,000 payments, and ten times as many. */
final class Reconciling {
    private static final int FEW = 10_000;
    private static final int MANY = 100_000;

    private Reconciling() {}

    static void measure(RunningSystem system, Figures figures) {
        system.reset();
        Instant start = nextSecond();
        charge(system, FEW);
        Instant middle = nextSecond();
        charge(system, MANY - FEW);
        // The first run warms it up.
        reconcile(system, start, middle, FEW, (_, _) -> {});
        reconcile(system, start, middle, FEW, figures);
        reconcile(system, start, nextSecond(), MANY, figures);
        system.reset();
    }

    private static void charge(RunningSystem system, int payments) {
        BulkRun run = new BulkRun(system, system.api());
        run.send(payments, Map.of());
        run.finish();
    }

    private static void reconcile(RunningSystem system, Instant from, Instant to, int payments, Figures figures) {
        JsonApi admin = system.admin();
        long start = System.nanoTime();
        String path = "/admin/v1/reconciliations/"
                + admin.send("POST", "/admin/v1/reconciliations", Map.of("from", from.toString(), "to", to.toString()))
                        .path("id")
                        .asString();
        Duration poll = Duration.ofMillis(100);
        system.awaitZero(
                () -> payments * 3L / 4 - admin.get(path).path("compared").asLong(), poll);
        figures.add(
                "worker_live_heap_mb_" + payments,
                Jcmd.liveMegabytes(requireNonNull(system.services().get(Role.WORKER))));
        system.awaitUnfinished(0);
        figures.add("seconds_" + payments, (System.nanoTime() - start) / 1e9);
        JsonNode run = admin.get(path);
        if (run.path("compared").asInt() != payments
                || run.path("finding_count").asInt() > 0) {
            throw new BenchException("The reconciliation compared " + run.path("compared") + " payments and had "
                    + run.path("finding_count") + " findings.");
        }
    }

    /** The gateway's lists go by whole seconds. */
    private static Instant nextSecond() {
        Instant next = Instant.ofEpochSecond(Instant.now().getEpochSecond() + 1);
        Await.pause(Duration.between(Instant.now(), next));
        return next;
    }
}
