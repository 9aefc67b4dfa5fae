package dev.payonce.worker.restores;

import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.restores.DeploymentId;
import dev.payonce.core.restores.Heartbeats;
import dev.payonce.core.restores.IncarnationCheck;
import dev.payonce.core.restores.RestoreHolds;
import dev.payonce.platform.db.Database;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Each second: commits the heartbeat or, in a new incarnation of the database, checks whether commits were lost. */
public final class RestoreMonitor {
    private static final Logger log = LoggerFactory.getLogger(RestoreMonitor.class);

    private final String worker = UUID.randomUUID().toString();
    private final Database database;
    private final Gateway gateway;
    private final DeploymentId deployment;
    private final KeyCheck keyCheck;
    private final HeartbeatTag tag;
    private String incarnation = "";
    private boolean failedLastTime;

    RestoreMonitor(Database database, Gateway gateway, DeploymentId deployment, KeyCheck keyCheck, HeartbeatTag tag) {
        this.database = database;
        this.gateway = gateway;
        this.deployment = deployment;
        this.keyCheck = keyCheck;
        this.tag = tag;
    }

    /** One pass. Returns whether more payments that an operator has released are still to be made due. */
    public boolean runOnce() {
        Heartbeats.Beat beat = new Heartbeats(database).beat();
        if (!beat.incarnation().equals(incarnation)) {
            incarnation = beat.incarnation();
            deployment.forget();
        }
        Optional<Instant> heartbeat = beat.checked() ? Optional.ofNullable(beat.committedAt()) : check();
        heartbeat.ifPresent(time -> deployment.id().ifPresent(id -> tag.write(id, time)));
        return beat.hasReleasedRows() && new RestoreHolds(database).releaseSome();
    }

    /** Returns the first heartbeat of the incarnation, if this worker completes the check. */
    private Optional<Instant> check() {
        IncarnationCheck check = new IncarnationCheck(database, incarnation, worker);
        boolean letOthersTry = failedLastTime;
        failedLastTime = false;
        if (letOthersTry || !keyCheck.hasPassed() || !check.takeTurn()) {
            return Optional.empty();
        }
        try {
            // Another account's key would find nothing, and so take any loss for an ordinary restart.
            if (!keyCheck.check()) {
                return Optional.empty();
            }
            RestoreCheck restoreCheck = new RestoreCheck(database, gateway, check);
            // A deployment has no id until it has an account, and then it has nothing at the gateway to compare.
            deployment.id().ifPresent(id -> {
                Optional<Instant> taggedHeartbeat = tag.read(id);
                boolean eventsReadable = restoreCheck.compare(taggedHeartbeat);
                keyCheck.reportEventAccess(eventsReadable);
            });
            Optional<Instant> heartbeat = restoreCheck.repair();
            heartbeat.ifPresent(
                    _ -> log.info("The database has been checked against the gateway, and money moves again"));
            return heartbeat;
        } catch (CancellationException noLongerNeeded) {
            return Optional.empty();
        } catch (RuntimeException e) {
            // It may be only this worker that cannot reach the queue or the gateway.
            failedLastTime = true;
            check.giveUpTurn();
            throw e;
        }
    }
}
