package dev.payonce.bench.neighbours;

import dev.payonce.bench.host.Machine;
import dev.payonce.dev.process.Child;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.DoubleAccumulator;

/** Notes the services' largest resident size, and starts one again when it ends, as a supervisor would. */
final class ServiceWatch implements AutoCloseable {
    private static final Duration POLL = Duration.ofMillis(100);

    private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
    private final AtomicInteger deaths = new AtomicInteger();
    private final DoubleAccumulator megabytes = new DoubleAccumulator(Math::max, 0);

    ServiceWatch(Collection<Child> services) {
        var _ = clock.scheduleWithFixedDelay(
                () -> services.forEach(this::check), 0, POLL.toMillis(), TimeUnit.MILLISECONDS);
    }

    int deaths() {
        return deaths.get();
    }

    double megabytes() {
        return megabytes.get();
    }

    private void check(Child service) {
        if (service.isAlive()) {
            megabytes.accumulate(Machine.residentMegabytes(service.pid()));
        } else {
            deaths.incrementAndGet();
            service.start();
        }
    }

    @Override
    public void close() {
        clock.close();
    }
}
