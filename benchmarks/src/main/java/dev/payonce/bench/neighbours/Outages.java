package dev.payonce.bench.neighbours;

import dev.payonce.bench.host.BenchException;
import dev.payonce.dev.parts.Postgres;
import dev.payonce.dev.process.Processes;
import dev.payonce.rig.Await;
import java.time.Duration;
import java.util.Map;

/** Faults of the database, during which the bystander must be refused. What counts is the recovery, and the audit. */
final class Outages {
    private static final Duration RECOVERY_LIMIT = Duration.ofMinutes(3);

    private Outages() {}

    /** The disk with the tables and the WAL has no room. */
    static void fullDisk(LoadRun run) {
        Postgres postgres = run.system().postgres();
        SmallDisk disk;
        try {
            disk = new SmallDisk(postgres);
        } catch (BenchException refused) {
            System.err.println("Skipping full-disk, which must mount a tmpfs. " + refused.getMessage());
            return;
        }
        disk.moveDatabaseHere();
        awaitCharging(run);
        measure(run, disk::fill, () -> {
            disk.free();
            // PostgreSQL ends if it cannot write its WAL.
            run.report("postgres_ended", postgres.child().isAlive() ? 0 : 1);
            postgres.start();
        });
        run.settle();
        disk.moveDatabaseBack();
        awaitCharging(run);
    }

    /** PostgreSQL is killed, and later started again. */
    static void databaseAway(LoadRun run) {
        Postgres postgres = run.system().postgres();
        measure(run, postgres::kill, postgres::start);
    }

    /** The recovery lasts from when PostgreSQL takes connections again until a later checkout has its outcome. */
    private static void measure(LoadRun run, Runnable begin, Runnable end) {
        run.measure(() -> {
            run.pauseForPeriod();
            begin.run();
            Await.pause(run.sizes().outage());
            end.run();
            long ended = System.nanoTime();
            if (!Processes.await(RECOVERY_LIMIT, () -> run.bystander().hasPaidACheckoutDueAfter(ended))) {
                throw BenchException.logged("No checkout has succeeded since the outage");
            }
            run.report("recovery_seconds", (System.nanoTime() - ended) / 1e9);
            run.pauseForPeriod();
        });
    }

    /** After each restart of PostgreSQL, money waits for the worker's check of the database. */
    private static void awaitCharging(LoadRun run) {
        run.charge(run.system().newAccount(), 1, Map.of());
    }
}
