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
    private final AtomicBoolean sprung = new AtomicBoolean();
    private final CompletableFuture<Boolean> goesOn = new CompletableFuture<>();

    Trap(Moment moment) {
        this.moment = moment;
    }

    public Trap awaitSprung() {
        Await.until("the trap has sprung", sprung::get);
        return this;
    }

    public void release() {
        goesOn.complete(true);
    }

    /** Drops what is held, and its connection. Called early, it does so the moment that the trap springs. */
    public Trap cut() {
        goesOn.complete(false);
        return this;
    }

    /** Holds the first request that gets here at the trap's moment. False if it is not to go on. */
    boolean pass(Moment now) {
        return now != moment
                || !sprung.compareAndSet(false, true)
                || goesOn.completeOnTimeout(false, MAX_HOLD.toMillis(), TimeUnit.MILLISECONDS)
                        .join();
    }
}
