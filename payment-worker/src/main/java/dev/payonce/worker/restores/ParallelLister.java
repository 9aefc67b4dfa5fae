package dev.payonce.worker.restores;

import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.gateway.GatewayLists.Page;
import dev.payonce.core.restores.IncarnationCheck;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads several of the gateway's lists at once, since money is paused until they are read. Nothing else calls the gateway
 * meanwhile, so it may take the whole rate.
 */
final class ParallelLister {
    /** A minute at the default rate is a dozen pages of each list, and real ones take half a second each. */
    private static final int SLICES = 4;

    /** About two minutes. After that the check begins anew, perhaps in another worker. */
    private static final int MAX_TRIES = 120;

    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
    private static final Duration MAX_PAUSE = Duration.ofSeconds(1);

    /** One of the lists. {@code to} is null for no end. */
    interface Source<T> {
        Page<T> page(Instant from, @Nullable Instant to, @Nullable String after);
    }

    private final IncarnationCheck check;
    private final long gapNanos;
    private final AtomicLong nextRequestNanos = new AtomicLong(System.nanoTime());
    private final List<Runnable> slices = new ArrayList<>();

    /** @param rate requests a second, or 0 for no limit */
    ParallelLister(IncarnationCheck check, int rate) {
        this.check = check;
        this.gapNanos = rate == 0 ? 0 : Duration.ofSeconds(1).toNanos() / rate;
    }

    /**
     * Adds a range of a list. An object may come twice.
     *
     * @param openEnded whether to read on past {@code to}, which the gateway's clock may have reached already
     */
    <T> void add(Source<T> source, Instant from, Instant to, boolean openEnded, Consumer<Page<T>> reader) {
        Duration length = Duration.between(from, to).dividedBy(SLICES);
        for (int i = 1; i < SLICES; i++) {
            addSlice(source, from.plus(length.multipliedBy(i - 1)), from.plus(length.multipliedBy(i)), reader);
        }
        addSlice(source, from.plus(length.multipliedBy(SLICES - 1)), openEnded ? null : to, reader);
    }

    private <T> void addSlice(Source<T> source, Instant from, @Nullable Instant to, Consumer<Page<T>> reader) {
        slices.add(() -> {
            Page<T> page = null;
            do {
                String after = page == null ? null : page.next();
                page = request(() -> source.page(from, to, after));
                reader.accept(page);
            } while (page.next() != null);
        });
    }

    /** Reads all that was added. The first failure ends the others. */
    void readAll() {
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            ExecutorCompletionService<Boolean> done = new ExecutorCompletionService<>(threads);
            for (Runnable slice : slices) {
                var _ = done.submit(slice, true);
            }
            try {
                for (int i = 0; i < slices.size(); i++) {
                    done.take().get();
                }
            } catch (ExecutionException e) {
                throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new CancellationException();
            } finally {
                threads.shutdownNow();
                slices.clear();
            }
        }
    }

    /** Makes one request within the rate, and again while it throws {@link GatewayLists.Unreadable}. */
    <T> T request(Supplier<T> call) {
        for (int tries = 1; ; tries++) {
            long now = System.nanoTime();
            LockSupport.parkNanos(
                    nextRequestNanos.updateAndGet(next -> Math.max(next, now) + gapNanos) - gapNanos - now);
            renewTurn();
            try {
                return call.get();
            } catch (GatewayLists.Unreadable e) {
                if (tries == MAX_TRIES) {
                    throw e;
                }
                LockSupport.parkNanos(Math.min(FIRST_PAUSE.toNanos() * tries, MAX_PAUSE.toNanos()));
            }
        }
    }

    /** Tells other workers that this one is still checking. Throws if the check is no longer needed. */
    void renewTurn() {
        if (Thread.currentThread().isInterrupted() || !check.renewTurn()) {
            throw new CancellationException();
        }
    }
}
