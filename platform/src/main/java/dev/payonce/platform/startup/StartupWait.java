package dev.payonce.platform.startup;

import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import dev.payonce.platform.db.ConnectionPool;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.ServerWait;
import java.sql.SQLException;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A starting service's first calls to its servers. It waits for a server that is unreachable, and fails if one refuses. */
public final class StartupWait {
    static final Logger log = LoggerFactory.getLogger(StartupWait.class);

    private StartupWait() {}

    /** Returns once the database answers, and tells {@code waiting} if that takes a wait. */
    public static Database openDatabase(Settings settings, int poolSize, Consumer<String> waiting) {
        String url = settings.required("PAYONCE_DATABASE_URL");
        try {
            new ServerWait(waiting).forDatabase(url);
        } catch (IllegalArgumentException | SQLException e) {
            throw StartupException.unusable("database", "PAYONCE_DATABASE_URL", e);
        }
        return new Database(ConnectionPool.open(url, poolSize));
    }

    /** Returns the answer to a first call to the queue that the variable names. */
    public static <T> T awaitQueue(String variable, Supplier<T> call) {
        try {
            return new ServerWait(log::warn).retry("the queue in " + variable, call::get);
        } catch (CompletionException e) {
            throw StartupException.unusable("queue", variable, e);
        }
    }
}
