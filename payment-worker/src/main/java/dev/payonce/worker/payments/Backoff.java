package dev.payonce.worker.payments;

import dev.payonce.core.charges.ClaimedPayment;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Priority;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when the outbox row of a payment or a refund that cannot continue now is tried again. */
public record Backoff(GatewayHealth health) {
    private static final Logger log = LoggerFactory.getLogger(Backoff.class);

    /** The relay publishes no row during a pause. This only spaces the tries of a row that it had published before. */
    private static final Duration DURING_PAUSE = Duration.ofSeconds(2);

    /** In an outage the relay limits the load. A short wait lets the backlog move as soon as the gateway is back. */
    private static final Duration MAX_DURING_OUTAGE = Duration.ofSeconds(10);

    private static final Duration MIN_PROCESSING_WAIT = Duration.ofMinutes(1);
    private static final Duration MAX_PROCESSING_WAIT = Duration.ofDays(1);

    /** Counts as a failed try, and is logged with the state, such as "pay_1 is unknown". */
    NextStep.Later afterFailure(Lease lease, Priority priority, String state, String reason) {
        Duration backoff = lease.backoff();
        Duration after = health.isDown() ? Collections.min(List.of(backoff, MAX_DURING_OUTAGE)) : backoff;
        log.info("{} and will be tried again in {} ms ({})", state, after.toMillis(), reason);
        return new NextStep.Later(after, priority, reason);
    }

    /** Does not count as a failed try. */
    static NextStep.Later duringPause(Priority priority) {
        return new NextStep.Later(DURING_PAUSE, priority, null);
    }

    /** The next status check, as planned and so not a failed try. */
    static NextStep.Later statusCheckIn(Duration wait) {
        return new NextStep.Later(wait, Priority.STATUS_CHECK, null);
    }

    /** The next read of an intent that the gateway is still processing. The gateway's webhook ends the wait sooner. */
    static NextStep.Later whileProcessing(ClaimedPayment payment, Answer.Processing processing) {
        return statusCheckIn(processingWait(payment.claimedAt(), payment.unchangedFor(), processing.completesAt()));
    }

    /** Until the gateway's named time, plus 2 s for its clock and its work. Otherwise the total wait doubles. */
    static Duration processingWait(Instant now, Duration waited, @Nullable Instant completesAt) {
        return completesAt != null && completesAt.isAfter(now)
                ? Duration.between(now, completesAt).plusSeconds(2)
                : clamp(waited, MIN_PROCESSING_WAIT, MAX_PROCESSING_WAIT);
    }

    static Duration clamp(Duration wait, Duration min, Duration max) {
        return Duration.ofMillis(Math.clamp(wait.toMillis(), min.toMillis(), max.toMillis()));
    }
}
