package dev.payonce.platform.db;

import com.zaxxer.hikari.HikariDataSource;
import dev.payonce.platform.ErrorText;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jooq.exception.DataAccessException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** For queries whose answer may be a little old. They go to the read replica if one answers, or else to the primary. */
public final class ReadReplica implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(ReadReplica.class);

    /** A query needs seconds to find out that the replica is still away, so only one tries in this time. */
    private static final Duration RETRY_EVERY = Duration.ofSeconds(10);

    private static final String STATEMENT_TIMEOUT = "57014";

    private record Standby(Database database, Counter fallbacks) {}

    private final Database primary;
    private final @Nullable Standby standby;
    private boolean away;
    private long lastTryNanos;

    private ReadReplica(Database primary, @Nullable Standby standby) {
        this.primary = primary;
        this.standby = standby;
    }

    public static ReadReplica primaryOnly(Database primary) {
        return new ReadReplica(primary, null);
    }

    /** Connects at the first query, so a service starts without it. */
    public static ReadReplica at(String url, Database primary, MeterRegistry meters) {
        HikariDataSource pool = ConnectionPool.open(url, primary.poolSize());
        pool.setPoolName("replica");
        // Otherwise the first query would itself connect, with every other waiting behind it.
        pool.setInitializationFailTimeout(-1);
        return new ReadReplica(primary, new Standby(new Database(pool), meters.counter("payonce.replica.fallbacks")));
    }

    /** The work may run on both, so it must only read. */
    public <T extends @Nullable Object> T statement(Function<DSLContext, T> work) {
        if (standby == null) {
            return primary.statement(work);
        }
        if (takeTry()) {
            try {
                T result = standby.database().statement(work);
                answered();
                return result;
            } catch (DataAccessException e) {
                // A query that timed out is too heavy to be sent to the primary as well.
                if (e.sqlState().equals(STATEMENT_TIMEOUT)) {
                    throw e;
                }
                failed(e);
            }
        }
        standby.fallbacks().increment();
        return primary.statement(work);
    }

    private synchronized boolean takeTry() {
        if (away && System.nanoTime() - lastTryNanos < RETRY_EVERY.toNanos()) {
            return false;
        }
        lastTryNanos = System.nanoTime();
        return true;
    }

    private synchronized void answered() {
        if (away) {
            log.info("The replica answers again");
        }
        away = false;
    }

    private synchronized void failed(DataAccessException failure) {
        if (!away) {
            log.warn("The replica failed, so the primary serves lists: {}", ErrorText.of(failure));
        }
        away = true;
        lastTryNanos = System.nanoTime();
    }

    @Override
    public void close() {
        if (standby != null) {
            standby.database().close();
        }
    }
}
