package dev.payonce.worker.payments;

import dev.payonce.core.charges.ClaimedPayment;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.Priority;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.DoubleStream;

/** Times each payment from when it could first have been charged to its first outcome. */
final class OutcomeMetrics {
    /** An interactive payment takes under a second, and the last of a large billing run takes hours. */
    private static final Duration[] BUCKETS = DoubleStream.of(
                    0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800, 7200, 28_800)
            .mapToObj(seconds -> Duration.ofMillis(Math.round(seconds * 1000)))
            .toArray(Duration[]::new);

    private static final Set<Status> OUTCOMES =
            Set.of(Status.AUTHORIZED, Status.SUCCEEDED, Status.FAILED, Status.CANCELED);

    private final Map<Status, Timer> interactive;
    private final Map<Status, Timer> bulk;

    OutcomeMetrics(MeterRegistry meters) {
        this.interactive = timers("interactive", meters);
        this.bulk = timers("bulk", meters);
    }

    /** Records the time only if this attempt gave the payment its first outcome, so a capture is not timed. */
    void record(ClaimedPayment payment, Status after, Duration took) {
        Timer timer = (payment.priority() == Priority.BULK ? bulk : interactive).get(after);
        if (timer != null && !OUTCOMES.contains(payment.state().status())) {
            timer.record(payment.waited().plus(took));
        }
    }

    private static Map<Status, Timer> timers(String priority, MeterRegistry meters) {
        Map<Status, Timer> timers = new EnumMap<>(Status.class);
        OUTCOMES.forEach(status -> timers.put(
                status,
                Timer.builder("payonce.outcome")
                        .tags("status", status.toString(), "priority", priority)
                        .serviceLevelObjectives(BUCKETS)
                        .register(meters)));
        return timers;
    }
}
