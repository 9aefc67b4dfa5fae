package dev.payonce.worker.chores;

import dev.payonce.outbox.db.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import net.javacrumbs.shedlock.core.DefaultLockingTaskExecutor;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockingTaskExecutor;
import net.javacrumbs.shedlock.provider.jdbctemplate.JdbcTemplateLockProvider;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * Lets one worker at a time run a job. The lock has no fence, so it only saves work: a job must be harmless when two
 * overlap. It is taken and released in commits of its own, so it outlasts every commit of the job.
 */
final class Singletons {
    /** After this a dead holder's lock is free. */
    private static final Duration AT_MOST = Duration.ofMinutes(10);

    /** However many workers ask, a job runs once in this time. */
    private static final Duration AT_LEAST = Duration.ofMinutes(1);

    private final LockingTaskExecutor executor;

    Singletons(Database database) {
        this.executor = new DefaultLockingTaskExecutor(
                new JdbcTemplateLockProvider(JdbcTemplateLockProvider.Configuration.builder()
                        .withJdbcTemplate(new JdbcTemplate(database.dataSource()))
                        .withLockedByValue("worker " + ProcessHandle.current().pid() + " " + UUID.randomUUID())
                        .usingDbTime()
                        .build()));
    }

    Runnable locked(String name, Runnable job) {
        return () -> executor.executeWithLock(job, new LockConfiguration(Instant.now(), name, AT_MOST, AT_LEAST));
    }
}
