package dev.payonce.worker;

import dev.payonce.core.charges.Charges;
import dev.payonce.core.charges.Claim;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.db.Database;
import dev.payonce.worker.gateway.Gateway;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs each claimed payment on a virtual thread, and keeps its lease alive for as long as that takes. */
final class Attempts implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Attempts.class);

    /** A lease lasts 10 s, so it survives a few missed renewals. */
    private static final Duration RENEW_EVERY = Duration.ofSeconds(2);

    /** An attempt makes three calls at most. One that outlasts five is stuck, and another worker should have it. */
    private static final int MAX_TIMEOUTS_PER_LEASE = 5;

    private final Charges charges;
    private final Outbox outbox;
    private final Gateway gateway;
    private final Duration longestLease;
    private final Counter fenced;
    private final Map<Lease, Long> startNanos = new ConcurrentHashMap<>();
    private final ScheduledExecutorService renewer = Executors.newSingleThreadScheduledExecutor();
    private volatile boolean stopping;

    @SuppressWarnings("FutureReturnValueIgnored") // renew catches its own failures
    Attempts(Charges charges, Outbox outbox, Gateway gateway, Duration gatewayTimeout, MeterRegistry meters) {
        this.charges = charges;
        this.outbox = outbox;
        this.gateway = gateway;
        this.longestLease = gatewayTimeout.multipliedBy(MAX_TIMEOUTS_PER_LEASE);
        this.fenced = meters.counter("payonce.fenced.writes");
        renewer.scheduleWithFixedDelay(
                this::renew, RENEW_EVERY.toMillis(), RENEW_EVERY.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Starts an attempt, in a slot, for each row that it can claim. */
    void start(List<Long> outboxIds, Slots slots) {
        for (Claim claim : charges.claim(outboxIds)) {
            startNanos.put(claim.lease(), System.nanoTime());
            slots.run(() -> run(claim));
        }
    }

    /** From now on, an attempt hands its payment back rather than start a confirm that might be cut off. */
    void windDown() {
        stopping = true;
    }

    private void run(Claim claim) {
        try {
            if (!new Attempt(charges, gateway, () -> stopping, claim).run()) {
                fenced.increment();
                log.info(
                        "Outbox row {} has moved on, so this worker's write was refused",
                        claim.lease().id());
            }
        } catch (RuntimeException e) {
            backOff(claim.lease(), Database.reason(e));
        } finally {
            startNanos.remove(claim.lease());
        }
    }

    private void backOff(Lease lease, String reason) {
        log.warn("Outbox row {} could not be processed and will be tried again: {}", lease.id(), reason);
        try {
            outbox.retryIfHeld(lease, lease.backoff(), reason);
        } catch (RuntimeException e) {
            log.debug("Outbox row {} comes due when its lease ends", lease.id(), e);
        }
    }

    private void renew() {
        long now = System.nanoTime();
        List<Lease> longRunning = startNanos.entrySet().stream()
                .filter(started -> now - started.getValue() > RENEW_EVERY.toNanos()
                        && now - started.getValue() < longestLease.toNanos())
                .map(Map.Entry::getKey)
                .toList();
        try {
            if (!longRunning.isEmpty()) {
                outbox.renewIfHeld(longRunning);
            }
        } catch (RuntimeException e) {
            log.warn("Could not renew {} leases: {}", longRunning.size(), Database.reason(e));
        }
    }

    @Override
    public void close() {
        renewer.shutdownNow();
    }
}
