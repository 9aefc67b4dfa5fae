package dev.payonce.worker.charges;

import dev.payonce.core.charges.Claim;
import dev.payonce.core.gateway.Answer;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Priority;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When to read an intent that the gateway is still processing. Its webhook ends the wait sooner. */
final class ProcessingWait {
    private static final Duration SHORTEST = Duration.ofMinutes(1);
    private static final Duration LONGEST = Duration.ofDays(1);

    /** For the gateway's clock, and for its own work at that time. */
    private static final Duration MARGIN = Duration.ofSeconds(2);

    private ProcessingWait() {}

    static NextStep.Later after(Claim claim, Answer.Pending pending) {
        // The claim shows the payment as it was before this attempt, which may itself have sent the confirm.
        Duration waited = claim.progress().confirmMayHaveBeenSent() ? claim.unchangedFor() : Duration.ZERO;
        return new NextStep.Later(of(claim.claimedAt(), waited, pending.until()), Priority.STATUS_CHECK, null);
    }

    /** Until the time that the gateway has named, or else as long again as has been waited. */
    static Duration of(Instant now, Duration waited, @Nullable Instant completesAt) {
        return completesAt != null && completesAt.isAfter(now)
                ? Duration.between(now, completesAt).plus(MARGIN)
                : Duration.ofMillis(Math.clamp(waited.toMillis(), SHORTEST.toMillis(), LONGEST.toMillis()));
    }
}
