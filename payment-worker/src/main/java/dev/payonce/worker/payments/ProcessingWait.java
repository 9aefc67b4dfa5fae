package dev.payonce.worker.payments;

import dev.payonce.core.charges.ClaimedPayment;
import dev.payonce.core.gateway.Answer;
import dev.payonce.outbox.NextStep;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When to read an intent that the gateway is still processing. Its webhook ends the wait sooner. */
final class ProcessingWait {
    private static final Duration SHORTEST = Duration.ofMinutes(1);
    private static final Duration LONGEST = Duration.ofDays(1);

    /** Allows for the gateway's clock, and for the time that it takes to complete the payment. */
    private static final Duration MARGIN = Duration.ofSeconds(2);

    private ProcessingWait() {}

    static NextStep.Later after(ClaimedPayment payment, Answer.Processing processing) {
        // The claim shows the payment as it was before this attempt, which may itself have sent the confirm.
        Duration waited = payment.unchangedFor();
        return Backoff.statusCheckIn(of(payment.claimedAt(), waited, processing.completesAt()));
    }

    /** Waits until the time that the gateway has named. Without one, the total wait doubles with each read. */
    static Duration of(Instant now, Duration waited, @Nullable Instant completesAt) {
        return completesAt != null && completesAt.isAfter(now)
                ? Duration.between(now, completesAt).plus(MARGIN)
                : Backoff.clamp(waited, SHORTEST, LONGEST);
    }
}
