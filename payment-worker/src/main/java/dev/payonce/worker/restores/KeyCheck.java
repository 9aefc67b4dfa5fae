package dev.payonce.worker.restores;

import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.payments.Payments;
import dev.payonce.outbox.GatewayProblems;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.ProblemKind;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes sure that this worker's key belongs to the gateway account that the database has used. With another account's
 * key, every payment would fail for a payment method that does not exist there.
 */
public final class KeyCheck {
    private static final Logger log = LoggerFactory.getLogger(KeyCheck.class);
    private static final Duration ASK_FOR_EVENTS_EVERY = Duration.ofMinutes(1);

    private final Database database;
    private final GatewayLists lists;
    private final GatewayProblems problems;
    private volatile boolean passed;
    private volatile @Nullable Long askForEventsAtNanos;

    KeyCheck(Database database, Gateway gateway) {
        this.database = database;
        this.lists = gateway.lists();
        this.problems = new GatewayProblems(database);
    }

    /** Until the check has passed, the worker takes nothing from the payments queue. */
    public boolean hasPassed() {
        return passed;
    }

    /** One pass, which does nothing once the key has passed and may read events. */
    public void checkIfDue() {
        Long askAt = askForEventsAtNanos;
        if (!passed) {
            check();
        } else if (askAt != null && System.nanoTime() - askAt >= 0) {
            reportEventAccess(lists.changes(database.now(), null, null).isPresent());
        }
    }

    /** Reads the newest intent that the database knows. Throws if the gateway gives no clear answer. */
    boolean check() {
        Optional<String> newest = new Payments(database).newestIntent();
        if (newest.isPresent() && lists.intent(newest.get()).isEmpty()) {
            passed = false;
            String reason = "PAYONCE_GATEWAY_KEY cannot see the intent %s, so it belongs to another account or mode."
                    .formatted(newest.get());
            log.error(
                    "PAYONCE_GATEWAY_KEY belongs to another account or mode. This worker charges nothing until the key is mended or accepted.");
            problems.report(ProblemKind.key, reason);
            return false;
        }
        problems.report(ProblemKind.key, null);
        if (!passed && newest.isPresent()) {
            askForEventsAtNanos = System.nanoTime();
        }
        passed = true;
        return true;
    }

    /** A restore check needs events, so a missing permission is reported early, and tested again until it is granted. */
    void reportEventAccess(boolean readable) {
        problems.report(ProblemKind.events, readable ? null : "PAYONCE_GATEWAY_KEY may not read the gateway's events.");
        askForEventsAtNanos = readable ? null : System.nanoTime() + ASK_FOR_EVENTS_EVERY.toNanos();
    }
}
