package dev.payonce.rig;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/** Stops one request in a proxy, before or after its effect, until a test says what becomes of it. */
public final class Trap {
    public enum Moment {
        BEFORE,
        AFTER
    }

    private static final Duration MAX_HOLD = Duration.ofMinutes(2);

    private final Moment moment;
    private final AtomicBoolean caught = new AtomicBoolean();
    private final CompletableFuture<Boolean> goesOn = new CompletableFuture<>();

    Trap(Moment moment) {
        this.moment = moment;
    }

    public Trap awaitCaught() {
        Await.until("the trap has caught a request", caught::get);
        return this;
    }

    public void release() {
        goesOn.complete(true);
    }

    /** Drops what is held, and its connection. Called early, it does so as soon as the trap catches a request. */
    public Trap cut() {
        goesOn.complete(false);
        return this;
    }

    /** Holds the first request that gets here at the trap's moment. False if it is not to go on. */
    boolean pass(Moment now) {
        return now != moment
                || !caught.compareAndSet(false, true)
                || goesOn.completeOnTimeout(false, MAX_HOLD.toMillis(), TimeUnit.MILLISECONDS)
                        .join();
    }
}
