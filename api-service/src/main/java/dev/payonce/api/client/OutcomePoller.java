package dev.payonce.api.client;

import dev.payonce.api.http.Admission;
import dev.payonce.api.http.RequestHeaders.PreferWait;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.refunds.RefundId;
import dev.payonce.core.refunds.Refunds;
import dev.payonce.platform.PeriodicTask;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jooq.exception.DataAccessException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;

/**
 * Serves {@code Prefer: wait} for payments or refunds. One thread polls for all the waiting requests, so none of them
 * uses a connection.
 */
final class OutcomePoller<I, T> {
    private static final Duration MIN_PAUSE = Duration.ofMillis(5);
    private static final Duration MAX_PAUSE = Duration.ofMillis(250);

    @Configuration(proxyBeanMethods = false)
    static class Beans {
        @Bean
        OutcomePoller<PaymentId, Payment> paymentPoller(Admission admission, Payments payments) {
            ToIntFunction<Payment> bytes = payment -> payment.request().metadataLength();
            return new OutcomePoller<>(
                    admission, new Kind<>(Payment::id, Payment::hasOutcome, bytes, payments::newerThan));
        }

        @Bean
        OutcomePoller<RefundId, Refund> refundPoller(Admission admission, Refunds refunds) {
            return new OutcomePoller<>(
                    admission, new Kind<>(Refund::id, Refund::hasOutcome, _ -> 0, refunds::newerThan));
        }
    }

    /**
     * How to poll one kind of object.
     *
     * @param bytes roughly the size of its text
     * @param reread may leave out those that have not changed
     */
    private record Kind<I, T>(
            Function<T, I> id, Predicate<T> hasOutcome, ToIntFunction<T> bytes, Function<List<T>, Map<I, T>> reread) {}

    private final class Waiter {
        final long sinceNanos = System.nanoTime();
        final CompletableFuture<Boolean> done = new CompletableFuture<>();
        volatile T latest;
        long nextReadNanos = sinceNanos;

        Waiter(T object) {
            this.latest = object;
        }
    }

    private final Admission admission;
    private final Kind<I, T> kind;
    private final Set<Waiter> waiting = ConcurrentHashMap.newKeySet();
    private final Semaphore arrivals = new Semaphore(0);
    private final PeriodicTask poller;
    private volatile boolean stopping;

    private OutcomePoller(Admission admission, Kind<I, T> kind) {
        this.admission = admission;
        this.kind = kind;
        this.poller = new PeriodicTask("read what clients wait for", MIN_PAUSE, this::poll);
    }

    /** The object once it has an outcome, or as it was last seen when the time is up or there is no room to wait. */
    T await(T object, PreferWait wait) {
        if (wait.duration().isZero() || kind.hasOutcome().test(object) || stopping) {
            return object;
        }
        Waiter waiter = new Waiter(object);
        admission.waitIfRoom(kind.bytes().applyAsInt(object), () -> {
            waiting.add(waiter);
            arrivals.release();
            waiter.done
                    .completeOnTimeout(true, wait.duration().toMillis(), TimeUnit.MILLISECONDS)
                    .join();
            waiting.remove(waiter);
        });
        return waiter.latest;
    }

    /** Reads each object again after a tenth of the time that it has been awaited, so slow ones cost little. */
    private void poll() {
        sleepWhileNobodyWaits();
        long now = System.nanoTime();
        List<Waiter> due = waiting.stream()
                .filter(waiter -> now - waiter.nextReadNanos >= 0)
                .toList();
        if (due.isEmpty()) {
            return;
        }
        due.forEach(
                waiter -> waiter.nextReadNanos = now + Math.min((now - waiter.sinceNanos) / 10, MAX_PAUSE.toNanos()));
        Map<I, T> current;
        try {
            current = kind.reread()
                    .apply(due.stream().map(waiter -> waiter.latest).toList());
        } catch (DataAccessException _) {
            // The objects are committed, so their clients get 202 if the database stays unavailable.
            return;
        }
        for (Waiter waiter : due) {
            waiter.latest = current.getOrDefault(kind.id().apply(waiter.latest), waiter.latest);
            if (kind.hasOutcome().test(waiter.latest)) {
                waiter.done.complete(true);
            }
        }
    }

    private void sleepWhileNobodyWaits() {
        arrivals.drainPermits();
        try {
            if (waiting.isEmpty()) {
                arrivals.acquire();
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends every wait now, since the server waits for its requests before it stops. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        stopping = true;
        poller.close();
        waiting.forEach(waiter -> waiter.done.complete(true));
    }
}
