package dev.payonce.core.gateway;

import dev.payonce.outbox.Lane;
import dev.payonce.outbox.Pace;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Watches this worker's calls, and tells the lane when the fleet should slow down or only probe. */
public final class GatewayHealth {
    private static final int FAILURES_IN_A_ROW = 10;

    /** After a rate limit, the new rate is this much of what got through, and at least half of the old. */
    private static final double HEADROOM = 0.9;

    private static final double DEEPEST_CUT = 0.5;

    private static final ScopedValue<AtomicInteger> CALLS_OF_ATTEMPT = ScopedValue.newInstance();

    /** An account that may not charge still creates and reads, so only a like call or a confirm shows it mended. */
    private record Refusal(Operation operation, String reason) {}

    private @Nullable Refusal refusal;
    private int calls;
    private int limited;
    private int extra;
    private int failuresInARow;
    private @Nullable String error;

    /** Runs an attempt. Calls beyond those that its row's tokens paid for are charged to the lane afterwards. */
    public boolean metered(BooleanSupplier attempt) {
        return ScopedValue.where(CALLS_OF_ATTEMPT, new AtomicInteger()).call(attempt::getAsBoolean);
    }

    /** Notes one call. */
    public synchronized void saw(Operation operation, CallResult result, String reason) {
        calls++;
        if (CALLS_OF_ATTEMPT.isBound() && CALLS_OF_ATTEMPT.get().incrementAndGet() > Lane.TOKENS_PER_ROW) {
            extra++;
        }
        switch (result) {
            case KEY_REFUSED -> {
                failuresInARow++;
                refusal = new Refusal(operation, "The gateway refuses our key or account: " + reason);
            }
            case ERROR, NO_ANSWER -> {
                failuresInARow++;
                error = "The gateway does not answer properly: " + reason;
            }
            case RATE_LIMITED -> {
                failuresInARow = 0;
                limited++;
                error = "The gateway limits our rate: " + reason;
            }
            case OK, DECLINED, REFUSED -> {
                failuresInARow = 0;
                if (refusal != null && (operation == refusal.operation() || operation == Operation.CONFIRM)) {
                    refusal = null;
                }
            }
        }
    }

    public synchronized boolean isDown() {
        return refusal != null || failuresInARow >= FAILURES_IN_A_ROW;
    }

    /** What has been seen since the last report. Empty if there was no call. */
    public synchronized Optional<Pace.Report> takeReport() {
        if (calls == 0) {
            return Optional.empty();
        }
        double share = limited == 0 ? 1 : Math.max(DEEPEST_CUT, HEADROOM * (calls - limited) / calls);
        // A worker whose calls all failed, but only a few, cannot tell.
        Boolean down = isDown() ? Boolean.TRUE : failuresInARow < calls ? Boolean.FALSE : null;
        Pace.Report report = new Pace.Report(extra, share, down, refusal == null ? error : refusal.reason());
        calls = 0;
        limited = 0;
        extra = 0;
        error = null;
        return Optional.of(report);
    }
}
