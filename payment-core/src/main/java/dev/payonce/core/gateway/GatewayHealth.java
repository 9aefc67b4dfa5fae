package dev.payonce.core.gateway;

import dev.payonce.outbox.RateLimiter;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Counts this worker's calls and their errors. Its reports make all workers slow down, or only probe the gateway. */
public final class GatewayHealth {
    private static final int DOWN_AFTER_FAILURES = 10;

    /** The failures must concern this many customers or payments, or one bad customer would slow everybody. */
    private static final int DOWN_AFTER_PARTIES = 3;

    /** After a rate limit, the new rate is this much of what got through, and at least half of the old. */
    private static final double HEADROOM = 0.9;

    private static final double DEEPEST_CUT = 0.5;

    /** An account that may not charge can still create and read. Only the refused operation, or a confirm, clears this. */
    private record KeyRefusal(Operation operation, String reason) {}

    private @Nullable KeyRefusal refusal;
    private int calls;
    private int rateLimited;
    private int extraCalls;
    private int failuresInARow;
    private final Set<String> failingParties = new HashSet<>();
    private @Nullable String error;

    /** Calls beyond a row's tokens are deducted from the lane's rate, less the tokens that other rows left unused. */
    synchronized void addExtraCalls(int extra) {
        extraCalls += extra;
    }

    public synchronized void record(Operation operation, CallResult result, String reason) {
        calls++;
        switch (result) {
            case KEY_REFUSED -> {
                failuresInARow++;
                refusal = new KeyRefusal(operation, "The gateway refuses our key or account: " + reason);
            }
            case ERROR, NO_ANSWER -> {
                failuresInARow++;
                if (failingParties.size() < DOWN_AFTER_PARTIES) {
                    failingParties.add(AttemptCalls.party());
                }
                error = "The gateway does not answer properly: " + reason;
            }
            case RATE_LIMITED -> {
                failuresInARow = 0;
                failingParties.clear();
                rateLimited++;
                error = "The gateway limits our rate: " + reason;
            }
            case OK, DECLINED, REFUSED -> {
                failuresInARow = 0;
                failingParties.clear();
                if (refusal != null && (operation == refusal.operation() || operation == Operation.CONFIRM)) {
                    refusal = null;
                }
            }
        }
    }

    public synchronized boolean isDown() {
        return refusal != null
                || (failuresInARow >= DOWN_AFTER_FAILURES && failingParties.size() == DOWN_AFTER_PARTIES);
    }

    /** Sums up the calls since the last report. Empty if there was no call. */
    public synchronized Optional<RateLimiter.Report> takeReport() {
        if (calls == 0) {
            return Optional.empty();
        }
        double share = rateLimited == 0 ? 1 : Math.max(DEEPEST_CUT, HEADROOM * (calls - rateLimited) / calls);
        // A worker whose calls all failed, but only a few, cannot tell whether the gateway is down.
        Boolean down = isDown() ? Boolean.TRUE : failuresInARow < calls ? Boolean.FALSE : null;
        RateLimiter.Report report = new RateLimiter.Report(
                Math.max(0, extraCalls), share, down, refusal == null ? error : refusal.reason());
        calls = 0;
        rateLimited = 0;
        extraCalls = 0;
        error = null;
        return Optional.of(report);
    }
}
