package dev.payonce.worker;

import dev.payonce.platform.Settings;
import dev.payonce.platform.startup.ServiceLauncher;
import dev.payonce.worker.reconciliation.ReconciliationTask;

/** The worker's program. It runs the service, or one reconciliation if the environment asks for that. */
public final class WorkerMain {
    private WorkerMain() {}

    public static void main(String[] args) throws InterruptedException {
        Settings settings = new Settings(System.getenv());
        if (ReconciliationTask.isRequested(settings)) {
            System.exit(ReconciliationTask.run(settings));
        }
        ServiceLauncher.run("worker", PaymentWorker.class);
    }
}
