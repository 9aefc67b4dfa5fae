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
    private final HeartbeatCopy copy;
    private String incarnation = "";
    private boolean failedLastTime;

    public RestoreMonitor(
            Database database, Gateway gateway, DeploymentId deployment, KeyCheck keyCheck, HeartbeatCopy copy) {
        this.database = database;
        this.gateway = gateway;
        this.deployment = deployment;
        this.keyCheck = keyCheck;
        this.copy = copy;
    }

    /** One pass. Returns whether released payments are left to bring back. */
    public boolean watch() {
        Heartbeats.Beat beat = new Heartbeats(database).beat();
        if (!beat.incarnation().equals(incarnation)) {
            incarnation = beat.incarnation();
            deployment.forget();
        }
        Optional<Instant> heartbeat = beat.checked() ? Optional.ofNullable(beat.committedAt()) : check();
        heartbeat.ifPresent(time -> deployment.id().ifPresent(id -> copy.write(id, time)));
        return beat.hasReleasedRows() && new RestoreHolds(database).releaseSome();
    }

    private Optional<Instant> check() {
        IncarnationCheck check = new IncarnationCheck(database, incarnation, worker);
        boolean yields = failedLastTime;
        failedLastTime = false;
        if (yields || !keyCheck.hasPassed() || !check.takeTurn()) {
            return Optional.empty();
        }
        try {
            // Another account's key would find nothing, and so take any loss for an ordinary restart.
            if (!keyCheck.check()) {
                return Optional.empty();
            }
            RestoreCheck run = new RestoreCheck(database, gateway, check);
            deployment.id().ifPresent(id -> keyCheck.noteEvents(run.compare(copy.read(id))));
            Optional<Instant> heartbeat = run.repair();
            heartbeat.ifPresent(
                    _ -> log.info("The database has been checked against the gateway, and money moves again"));
            return heartbeat;
        } catch (CancellationException overtaken) {
            return Optional.empty();
        } catch (RuntimeException e) {
            // It may be only this worker that cannot reach the queue or the gateway.
            failedLastTime = true;
            check.giveUpTurn();
            throw e;
        }
    }
}
