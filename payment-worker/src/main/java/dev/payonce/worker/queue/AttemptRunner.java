package dev.payonce.worker.queue;

import dev.payonce.outbox.Lease;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.Priority;
import dev.payonce.outbox.WorkerSlots;
import dev.payonce.platform.ErrorText;
import dev.payonce.platform.PeriodicTask;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.telemetry.Traces;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs each claimed row on a virtual thread, and keeps its lease alive for as long as that takes. It also keeps
 * offering its slots to the relays.
 */
public final class AttemptRunner {
    private static final Logger log = LoggerFactory.getLogger(AttemptRunner.class);

    /** Often enough that a lease survives a few missed renewals. */
    private static final Duration RENEW_EVERY = Outbox.LEASE.dividedBy(5);

    /** An attempt makes about three calls. One that outlasts five is stuck, and another worker should have it. */
    private static final int MAX_TIMEOUTS_PER_LEASE = 5;

    private final Work work;
    private final Slots slots;
    private final Outbox outbox;
    private final WorkerSlots offers;
    private final Duration longestLease;
    private final Traces traces;
    private final Counter started;
    private final Counter fenced;
    private final Map<Lease, Long> startNanos = new ConcurrentHashMap<>();
    private volatile boolean shuttingDown;

    public AttemptRunner(
            Work work, Slots slots, Database database, Duration callTimeout, MeterRegistry meters, Traces traces) {
        this.work = work;
        this.slots = slots;
        this.outbox = new Outbox(database);
        this.offers = new WorkerSlots(database, work.lane());
        this.longestLease = callTimeout.multipliedBy(MAX_TIMEOUTS_PER_LEASE);
        this.traces = traces;
        this.started = meters.counter("payonce.attempts", "lane", work.lane().getLiteral());
        this.fenced = meters.counter("payonce.fenced.writes");
    }

    /** Renews the leases and the offer of slots, until the result is closed. */
    PeriodicTask keepRenewing() {
        return new PeriodicTask("renew leases", Duration.ZERO, RENEW_EVERY, this::renew);
    }

    /** Claims the rows and starts an attempt for each. {@code parents} has the traceparent of each row that is traced. */
    void start(List<Long> outboxIds, Map<Long, String> parents) {
        for (Work.Job job : work.claim(outboxIds)) {
            startNanos.put(job.lease(), System.nanoTime());
            started.increment();
            String parent = parents.get(job.lease().id());
            slots.run(() -> {
                try (var _ = Traces.enter(traces.follow("attempt", SpanKind.CONSUMER, parent))) {
                    run(job.lease(), job.attempt());
                }
            });
        }
    }

    Slots slots() {
        return slots;
    }

    void beginShutdown() {
        shuttingDown = true;
        work.beginShutdown();
    }

    private void run(Lease lease, BooleanSupplier attempt) {
        try {
            if (!attempt.getAsBoolean()) {
                fenced.increment();
                log.info("Outbox row {} has moved on, so this worker's write was refused", lease.id());
            }
        } catch (RuntimeException e) {
            Span.current().setStatus(StatusCode.ERROR);
            backOff(lease, ErrorText.of(e));
        } finally {
            startNanos.remove(lease);
        }
    }

    /** Money may have moved, so the row returns as a status check, ahead of the backlog. */
    private void backOff(Lease lease, String reason) {
        log.warn("Outbox row {} could not be processed and will be tried again: {}", lease.id(), reason);
        try {
            outbox.postponeIfLeased(lease, new NextStep.Later(lease.backoff(), Priority.STATUS_CHECK, reason));
        } catch (RuntimeException e) {
            log.debug("Outbox row {} comes due when its lease ends", lease.id(), e);
        }
    }

    private void renew() {
        long now = System.nanoTime();
        List<Lease> longRunning = startNanos.entrySet().stream()
                .filter(start -> now - start.getValue() > RENEW_EVERY.toNanos()
                        && now - start.getValue() < longestLease.toNanos())
                .map(Map.Entry::getKey)
                .toList();
        if (!longRunning.isEmpty()) {
            outbox.renewIfLeased(longRunning);
        }
        offers.offer(shuttingDown ? 0 : slots.offered());
    }
}
