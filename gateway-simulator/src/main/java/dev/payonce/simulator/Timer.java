package dev.payonce.simulator;

import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Runs a step on the event loop after a wait. */
record Timer(ScheduledExecutorService loop) {
    private static final System.Logger LOG = System.getLogger("simulator");

    /** With nothing to wait for, the step runs before this returns. */
    void after(long millis, Runnable step) {
        if (millis <= 0) {
            step.run();
        } else {
            var _ = loop.schedule(() -> logFailure(step), millis, TimeUnit.MILLISECONDS);
        }
    }

    private static void logFailure(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            LOG.log(System.Logger.Level.ERROR, "A delayed step failed", e);
        }
    }
}
