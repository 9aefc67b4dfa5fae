package dev.payonce.api.payments;

import dev.payonce.api.http.Text;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Payments;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Holds requests until their payments have an outcome. One poller reads for all, so a waiter holds no connection. */
@Component
final class Waiters {
    /** Fewer than the requests that may be in flight, so that waiters cannot keep payments out. */
    private static final int MAX_WAITERS = 600;

    private static final Duration MIN_PAUSE = Duration.ofMillis(5);
    private static final Duration MAX_PAUSE = Duration.ofMillis(250);

    private static final class Waiter {
        final PaymentId id;
        final long sinceNanos = System.nanoTime();
        final CompletableFuture<Payment> answer = new CompletableFuture<>();
        volatile Payment latest;
        long nextReadNanos = sinceNanos;

        Waiter(Payment payment) {
            this.id = payment.id();
            this.latest = payment;
        }
    }

    private final Payments payments;
    private final Semaphore room = new Semaphore(MAX_WAITERS);
    private final Set<Waiter> waiting = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService poller = Executors.newSingleThreadScheduledExecutor();

    @SuppressWarnings("FutureReturnValueIgnored") // poll catches its own failures
    Waiters(Payments payments) {
        this.payments = payments;
        poller.scheduleWithFixedDelay(this::poll, 0, MIN_PAUSE.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** The payment once it has an outcome, or as it was last seen when the time is up or there is no room to wait. */
    Payment await(Payment payment, Duration patience) {
        if (patience.isZero() || payment.status().isOutcome() || poller.isShutdown()) {
            return payment;
        }
        int weight = Text.weight(payment.request().metadataLength());
        if (!room.tryAcquire(weight)) {
            return payment;
        }
        Waiter waiter = new Waiter(payment);
        waiting.add(waiter);
        waiter.answer
                .completeOnTimeout(payment, patience.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        waiting.remove(waiter);
        room.release(weight);
        return waiter.latest;
    }

    /** Reads each payment again after a tenth of the time that it has been awaited, so slow ones cost little. */
    private void poll() {
        long now = System.nanoTime();
        List<Waiter> due = waiting.stream()
                .filter(waiter -> now - waiter.nextReadNanos >= 0)
                .toList();
        due.forEach(
                waiter -> waiter.nextReadNanos = now + Math.min((now - waiter.sinceNanos) / 10, MAX_PAUSE.toNanos()));
        try {
            Map<PaymentId, Payment> current =
                    payments.byId(due.stream().map(waiter -> waiter.id).toList());
            for (Waiter waiter : due) {
                waiter.latest = current.getOrDefault(waiter.id, waiter.latest);
                if (waiter.latest.status().isOutcome()) {
                    waiter.answer.complete(waiter.latest);
                }
            }
        } catch (RuntimeException e) {
            // The payments are committed, so their clients get 202 if the database stays away.
        }
    }

    /** Answers everyone now, since the server waits for its requests before it stops. */
    @EventListener(ContextClosedEvent.class)
    void release() {
        poller.shutdownNow();
        waiting.forEach(waiter -> waiter.answer.complete(waiter.latest));
    }
}
