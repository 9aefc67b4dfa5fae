package dev.payonce.worker.jobs;

import dev.payonce.platform.Settings;
import dev.payonce.platform.db.Database;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import net.javacrumbs.shedlock.core.DefaultLockingTaskExecutor;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.LockingTaskExecutor;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Lets one worker at a time run a job. The lock has no fence, so it only saves work: a job must be harmless when two
 * overlap. It is taken and released in commits of its own, so it outlasts every commit of the job.
 */
final class SingletonJobs {
    /** After this time the lock of a dead worker is free. */
    private static final Duration AT_MOST = Duration.ofMinutes(10);

    /** However many workers ask, a job runs once in this time. */
    private static final Duration AT_LEAST = Duration.ofMinutes(1);

    private final LockingTaskExecutor executor;
    private final MeterRegistry meters;

    SingletonJobs(Settings settings, Database database, MeterRegistry meters) {
        String redisUrl = settings.text("PAYONCE_REDIS_URL", "");
        this.executor =
                new DefaultLockingTaskExecutor(redisUrl.isEmpty() ? locksIn(database) : RedisLocks.at(redisUrl));
        this.meters = meters;
    }

    private static LockProvider locksIn(Database database) {
        return new JdbcTemplateLockProvider(JdbcTemplateLockProvider.Configuration.builder()
                .withJdbcTemplate(new JdbcTemplate(database.dataSource()))
                .withLockedByValue("worker " + ProcessHandle.current().pid() + " " + UUID.randomUUID())
                .usingDbTime()
                .build());
    }

    Runnable locked(String name, Runnable job) {
        Counter tries = meters.counter("payonce.singleton.tries", "name", name);
        Counter runs = meters.counter("payonce.singleton.runs", "name", name);
        Runnable counted = () -> {
            runs.increment();
            job.run();
        };
        return () -> {
            try {
                executor.executeWithLock(counted, new LockConfiguration(Instant.now(), name, AT_MOST, AT_LEAST));
            } finally {
                tries.increment();
            }
        };
    }
}
