package dev.payonce.worker.jobs;

import dev.payonce.core.batches.BatchReports;
import dev.payonce.core.batches.Batches;
import dev.payonce.core.erasure.CustomerErasures;
import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.core.operations.Retention;
import dev.payonce.core.payments.store.Cancellations;
import dev.payonce.core.reconciliation.Reconciliations;
import dev.payonce.core.restores.Heartbeats;
import dev.payonce.core.webhooks.DeliveryBacklogs;
import dev.payonce.outbox.RateLimiter;
import dev.payonce.platform.PeriodicTask;
import dev.payonce.platform.db.Database;
import dev.payonce.worker.restores.KeyCheck;
import dev.payonce.worker.restores.RestoreMonitor;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** What a worker does by the clock, rather than for a message. */
@Configuration(proxyBeanMethods = false)
@Import(SingletonJobs.class)
public class ScheduledJobs {
    private static final Duration REPORT_EVERY = Duration.ofMillis(500);
    private static final Duration SWEEP_EVERY = Duration.ofSeconds(1);
    private static final Duration CHECK_KEY_EVERY = Duration.ofSeconds(1);
    private static final Duration ADD_UP_EVERY = Duration.ofSeconds(5);
    private static final Duration TRY_FOR_LOCK_EVERY = Duration.ofSeconds(5);

    /** Well within the 10 minutes that a singleton job's lock lasts. What is left waits for the next pass. */
    private static final Duration MAX_PASS = Duration.ofMinutes(2);

    @Bean
    PeriodicTask healthReports(GatewayHealth health, Database database) {
        RateLimiter rateLimiter = new RateLimiter(database);
        return new PeriodicTask(
                "report on the gateway", REPORT_EVERY, () -> health.takeReport().ifPresent(rateLimiter::report));
    }

    @Bean
    PeriodicTask keyChecks(KeyCheck keyCheck) {
        return new PeriodicTask("check the gateway's key", Duration.ZERO, CHECK_KEY_EVERY, keyCheck::checkIfDue);
    }

    @Bean
    PeriodicTask restoreChecks(RestoreMonitor monitor) {
        return new PeriodicTask("watch for a restore", Heartbeats.EVERY, inChunks(monitor::runOnce));
    }

    /** Workers skip each other's rows, so all of them sweep. */
    @Bean
    PeriodicTask sweeps(Database database) {
        Cancellations cancellations = new Cancellations(database);
        Batches batches = new Batches(database);
        BooleanSupplier sweepSome = () -> {
            boolean moreExpired = cancellations.expireSome();
            return batches.sweepSome() || moreExpired;
        };
        return new PeriodicTask("end expired and canceled payments", SWEEP_EVERY, inChunks(sweepSome));
    }

    @Bean
    PeriodicTask erasures(Database database) {
        return new PeriodicTask("erase customers", SWEEP_EVERY, inChunks(new CustomerErasures(database)::eraseSome));
    }

    @Bean
    PeriodicTask webhookBacklogs(Database database) {
        return new PeriodicTask(
                "schedule deferred and replayed webhooks",
                SWEEP_EVERY,
                inChunks(new DeliveryBacklogs(database)::scheduleSome));
    }

    @Bean
    PeriodicTask batchTotals(Database database) {
        return new PeriodicTask("add up batches", ADD_UP_EVERY, inChunks(new BatchReports(database)::addUpSome));
    }

    @Bean
    PeriodicTask retention(Database database, SingletonJobs singletons) {
        Runnable job = singletons.locked("retention", inChunks(new Retention(database)::deleteSome));
        return new PeriodicTask("delete old events", TRY_FOR_LOCK_EVERY, job);
    }

    @Bean
    PeriodicTask hourlyReconciliation(Database database, SingletonJobs singletons) {
        Runnable job = singletons.locked("reconciliation", new Reconciliations(database)::requestHourly);
        return new PeriodicTask("start a reconciliation", TRY_FOR_LOCK_EVERY, job);
    }

    /** A pass that repeats the chunk for as long as it returns true. */
    private static Runnable inChunks(BooleanSupplier chunk) {
        return () -> {
            long start = System.nanoTime();
            boolean more = true;
            while (more
                    && System.nanoTime() - start < MAX_PASS.toNanos()
                    && !Thread.currentThread().isInterrupted()) {
                more = chunk.getAsBoolean();
            }
        };
    }
}
