package dev.payonce.rig;

import dev.payonce.platform.PeriodicTask;
import dev.payonce.relay.Relay;
import dev.payonce.worker.queue.Work;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.springframework.context.ApplicationContext;

/** Runs one pass of a loop of a relay or a worker in this JVM, so that a test need not wait for its next turn. */
public record Passes(Rig rig, Node relay, Node worker) {
    /** Publishes what is due. Only for a class that is {@link WithoutLoops}. */
    public void publish() {
        try {
            for (Relay lane : beans(relay, Relay.class)) {
                lane.pass();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Claims every published row, and returns once each has had one attempt. */
    public void attempt() {
        for (Work work : beans(worker, Work.class)) {
            List<Long> ids = rig
                    .column(
                            "select id from outbox where state = 'queued' and lane::text = ?",
                            work.lane().getLiteral())
                    .stream()
                    .map(Long::valueOf)
                    .toList();
            if (!ids.isEmpty()) {
                work.claim(ids).forEach(Passes::run);
            }
        }
    }

    /** Publishes and attempts, with no wait for any backoff, and stops at the first pass that meets the condition. */
    public void repeatUntil(String what, BooleanSupplier condition) {
        Await.until(what, () -> {
            rig.endWaits();
            publish();
            attempt();
            return condition.getAsBoolean();
        });
    }

    /** Runs each of the worker's scheduled jobs, such as the sweeps and retention. */
    public void runScheduledJobs() {
        beans(worker, PeriodicTask.class).forEach(PeriodicTask::runNow);
    }

    private static void run(Work.Job job) {
        if (!job.attempt().getAsBoolean()) {
            throw new AssertionError("A write was refused, though no other worker runs.");
        }
    }

    private static <T> Collection<T> beans(Node node, Class<T> type) {
        ApplicationContext context = (ApplicationContext) ((InJvmService<?>) node.service()).running();
        return context.getBeansOfType(type).values();
    }
}
