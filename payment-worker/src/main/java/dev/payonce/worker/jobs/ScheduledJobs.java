package dev.payonce.worker.jobs;

import dev.payonce.core.batches.BatchTotals;
import dev.payonce.core.batches.Batches;
import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.core.operations.Retention;
import dev.payonce.core.payments.Cancellations;
import dev.payonce.core.reconciliation.Reconciliations;
import dev.payonce.core.restores.Heartbeats;
import dev.payonce.outbox.Pace;
import dev.payonce.platform.PeriodicTask;
import dev.payonce.platform.Settings;
import dev.payonce.platform.db.Database;
import dev.payonce.worker.restores.KeyCheck;
import dev.payonce.worker.restores.RestoreMonitor;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What a worker does by the clock, rather than for a message. */
@Configuration(proxyBeanMethods = false)
public class ScheduledJobs {
    private static final Duration REPORT_EVERY = Duration.ofMillis(500);
    private static final Duration SWEEP_EVERY = Duration.ofSeconds(1);
    private static final Duration CHECK_KEY_EVERY = Duration.ofSeconds(1);
    private static final Duration ADD_UP_EVERY = Duration.ofSeconds(5);
    private static final Duration TRY_FOR_LOCK_EVERY = Duration.ofSeconds(5);

    /** Well within a singleton's lock. What is left waits for the next pass. */
    private static final Duration MAX_PASS = Duration.ofMinutes(2);

    @Bean
    SingletonJobs singletons(Settings settings, Database database, MeterRegistry meters) {
        String redisUrl = settings.text("PAYONCE_REDIS_URL", "");
        return new SingletonJobs(
                redisUrl.isEmpty() ? SingletonJobs.locksIn(database) : new RedisLocks(redisUrl), meters);
    }

    @Bean
    PeriodicTask reports(GatewayHealth pulse, Pace pace) {
        return new PeriodicTask(
                "report on the gateway", REPORT_EVERY, () -> pulse.takeReport().ifPresent(pace::report));
    }

    @Bean
    PeriodicTask keyChecks(KeyCheck keyCheck) {
        return new PeriodicTask("check the gateway's key", Duration.ZERO, CHECK_KEY_EVERY, keyCheck::checkIfDue);
    }

    @Bean
    PeriodicTask restoreChecks(RestoreMonitor watch) {
        return new PeriodicTask("watch for a restore", Heartbeats.EVERY, () -> whileThereIsMore(watch::watch));
    }

    /** Workers skip each other's rows, so all of them sweep. */
    @Bean
    PeriodicTask sweeps(Database database) {
        Cancellations stops = new Cancellations(database);
        Batches batches = new Batches(database);
        return new PeriodicTask(
                "end expired and canceled payments",
                SWEEP_EVERY,
                () -> whileThereIsMore(() -> {
                    boolean more = stops.expireSome();
                    return batches.sweepSome() || more;
                }));
    }

    @Bean
    PeriodicTask batchTotals(Database database) {
        BatchTotals tally = new BatchTotals(database);
        return new PeriodicTask("add up batches", ADD_UP_EVERY, () -> whileThereIsMore(tally::addUpSome));
    }

    @Bean
    PeriodicTask retention(Database database, SingletonJobs singletons) {
        Retention retention = new Retention(database);
        return new PeriodicTask(
                "delete old events",
                TRY_FOR_LOCK_EVERY,
                singletons.locked("retention", () -> whileThereIsMore(retention::deleteSome)));
    }

    @Bean
    PeriodicTask hourlyReconciliation(Database database, SingletonJobs singletons) {
        return new PeriodicTask(
                "start a reconciliation",
                TRY_FOR_LOCK_EVERY,
                singletons.locked("reconciliation", new Reconciliations(database)::requestHourly));
    }

    private static void whileThereIsMore(BooleanSupplier chunk) {
        long start = System.nanoTime();
        boolean more = true;
        while (more
                && System.nanoTime() - start < MAX_PASS.toNanos()
                && !Thread.currentThread().isInterrupted()) {
            more = chunk.getAsBoolean();
        }
    }
}
