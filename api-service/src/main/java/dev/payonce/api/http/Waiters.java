package dev.payonce.api.http;

import dev.payonce.platform.PeriodicTask;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;
import org.jooq.exception.DataAccessException;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;

/**
 * Holds requests that prefer to wait until their objects have an outcome. One poller reads for all, so a waiter holds
 * no connection.
 */
public final class Waiters<I, T> {
    private static final Duration MIN_PAUSE = Duration.ofMillis(5);
    private static final Duration MAX_PAUSE = Duration.ofMillis(250);

    /**
     * How to follow one kind of object.
     *
     * @param bytes roughly the size of its text
     * @param reread may leave out those that have not changed
     */
    public record Kind<I, T>(
            Function<T, I> id, Predicate<T> hasOutcome, ToIntFunction<T> bytes, Function<List<T>, Map<I, T>> reread) {}

    private final class Waiter {
        final long sinceNanos = System.nanoTime();
        final CompletableFuture<Boolean> over = new CompletableFuture<>();
        volatile T latest;
        long nextReadNanos = sinceNanos;

        Waiter(T object) {
            this.latest = object;
        }

        I id() {
            return kind.id().apply(latest);
        }
    }

    private final Admission admission;
    private final Kind<I, T> kind;
    private final Set<Waiter> waiting = ConcurrentHashMap.newKeySet();
    private final PeriodicTask poller;
    private volatile boolean stopping;

    public Waiters(Admission admission, Kind<I, T> kind) {
        this.admission = admission;
        this.kind = kind;
        this.poller = new PeriodicTask("read what clients wait for", MIN_PAUSE, this::poll);
    }

    /** The object once it has an outcome, or as it was last seen when the time is up or there is no room to wait. */
    public T await(T object, HttpServletRequest request) {
        Duration patience = PreferWait.of(Collections.list(request.getHeaders("Prefer")));
        if (patience.isZero() || kind.hasOutcome().test(object) || stopping) {
            return object;
        }
        return admission
                .toWait(kind.bytes().applyAsInt(object))
                .map(ticket -> {
                    Waiter waiter = new Waiter(object);
                    try (ticket) {
                        waiting.add(waiter);
                        waiter.over
                                .completeOnTimeout(true, patience.toMillis(), TimeUnit.MILLISECONDS)
                                .join();
                        waiting.remove(waiter);
                    }
                    return waiter.latest;
                })
                .orElse(object);
    }

    /** Reads each object again after a tenth of the time that it has been awaited, so slow ones cost little. */
    private void poll() {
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
        } catch (DataAccessException away) {
            // The objects are committed, so their clients get 202 if the database stays away.
            return;
        }
        for (Waiter waiter : due) {
            waiter.latest = current.getOrDefault(waiter.id(), waiter.latest);
            if (kind.hasOutcome().test(waiter.latest)) {
                waiter.over.complete(true);
            }
        }
    }

    /** Answers everyone now, since the server waits for its requests before it stops. */
    @EventListener(ContextClosedEvent.class)
    void release() {
        stopping = true;
        poller.close();
        waiting.forEach(waiter -> waiter.over.complete(true));
    }
}
