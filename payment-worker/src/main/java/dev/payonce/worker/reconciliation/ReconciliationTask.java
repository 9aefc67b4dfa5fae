package dev.payonce.worker.reconciliation;

import dev.payonce.core.reconciliation.Reconciliations;
import dev.payonce.core.reconciliation.Reconciliations.View;
import dev.payonce.platform.ErrorText;
import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.startup.ServiceLauncher;
import dev.payonce.platform.startup.StartupWait;
import java.time.Duration;
import java.time.Instant;
import org.jooq.exception.DataAccessException;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/**
 * The worker's program as a scheduled task: it asks for one reconciliation and exits with the result. The running
 * workers do the reading, within the gateway's rate. Runs may overlap, so a schedule that fires twice does no harm.
 */
public final class ReconciliationTask {
    private static final String LAST = "PAYONCE_RECONCILE_LAST";
    private static final Duration MAX_RANGE = Duration.ofDays(366);
    private static final int CONNECTIONS = 1;
    private static final Duration POLL = Duration.ofSeconds(1);

    /** So that tasks do not pile up while no worker runs. The reconciliation still runs when a worker starts. */
    private static final Duration MAX_WAIT = Duration.ofHours(6);

    private ReconciliationTask() {}

    public static boolean isRequested(Settings settings) {
        return !settings.text(LAST, "").isEmpty();
    }

    /** Returns the exit status: 0 if the reconciliation has finished, whatever it found. */
    public static int run(Settings settings) throws InterruptedException {
        ServiceLauncher.prepareJvm();
        LoggingSystem.get(ReconciliationTask.class.getClassLoader()).setLogLevel(null, LogLevel.ERROR);
        try {
            Duration last = settings.duration(LAST, "25h", MAX_RANGE);
            try (Database database = StartupWait.openDatabase(settings, CONNECTIONS, IO::println)) {
                Reconciliations reconciliations = new Reconciliations(database);
                Instant now = database.now();
                View asked = reconciliations.request(now.minus(last), now, false);
                IO.println("Asked for %s, from %s to %s.".formatted(asked.id(), asked.from(), asked.to()));
                View run = await(reconciliations, asked);
                String result = "%s is %s: compared %d, findings %d."
                        .formatted(run.id(), run.status(), run.compared(), run.findingCount());
                IO.println(run.error() == null ? result : (result + " " + run.error()).strip());
                return run.status().equals("finished") ? 0 : 1;
            }
        } catch (StartupException e) {
            IO.println(e.getMessage());
        } catch (DataAccessException e) {
            IO.println(StartupException.unusable("database", "PAYONCE_DATABASE_URL", e)
                    .getMessage());
        }
        return 1;
    }

    private static View await(Reconciliations reconciliations, View asked) throws InterruptedException {
        long start = System.nanoTime();
        View run = asked;
        while (run.status().equals("running") && System.nanoTime() - start < MAX_WAIT.toNanos()) {
            Thread.sleep(POLL);
            try {
                run = reconciliations.find(asked.id()).orElse(run);
            } catch (DataAccessException e) {
                IO.println("Could not read it, and will try again: " + ErrorText.of(e));
            }
        }
        return run;
    }
}
