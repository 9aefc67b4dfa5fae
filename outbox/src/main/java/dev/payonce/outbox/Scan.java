package dev.payonce.outbox;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a relay has seen of its lane at one moment. */
record Scan(Status lane, List<Flow> flows) {
    /** A flow whose oldest row has waited longer has a backlog. */
    private static final Duration BACKLOG_AFTER = Duration.ofSeconds(2);

    int inFlight() {
        return flows.stream().mapToInt(Flow::inFlight).sum();
    }

    /**
     * The lane as a whole.
     *
     * @param turn counts the publishes
     * @param pausedFrom the most urgent priority that may not be published
     * @param slots those of all running workers
     * @param queuedSince no queued row is due before this
     * @param leasedSince no lease ends before this
     */
    record Status(
            Instant now,
            long turn,
            double rate,
            boolean down,
            int pausedFrom,
            int slots,
            int queued,
            Instant queuedSince,
            Instant leasedSince) {
        boolean hasUnclaimedRows() {
            return !queuedSince.isAfter(now);
        }

        boolean hasExpiredLeases() {
            return !leasedSince.isAfter(now);
        }

        boolean isBacklog(Instant waitingSince) {
            return waitingSince.plus(BACKLOG_AFTER).isBefore(now);
        }
    }

    /**
     * The rows of one priority that belong to one account, or to one webhook endpoint.
     *
     * @param background whether they are bulk payments, or webhooks for an endpoint that keeps failing
     * @param inFlight how many are queued or leased
     * @param since none that is waiting is due before this. Null if none was seen to be due
     */
    record Flow(
            int priority,
            int flow,
            int account,
            boolean background,
            int inFlight,
            @Nullable Instant since) {}
}
