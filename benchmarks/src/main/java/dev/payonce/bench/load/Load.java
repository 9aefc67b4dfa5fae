package dev.payonce.bench.load;

import static java.net.HttpURLConnection.HTTP_ACCEPTED;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import dev.payonce.bench.host.BenchException;
import dev.payonce.rig.Api;
import dev.payonce.rig.Await;
import java.io.IOException;
import java.time.Duration;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.stream.LongStream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Posts payments to one API, each with a key and an amount of its own. */
public final class Load {
    public static final int CONCURRENT_CLIENTS = 64;

    /** The longest that the API waits for an outcome. */
    public static final Duration WAIT = Duration.ofSeconds(30);

    public static final String PREFER_WAIT = "Prefer: wait=" + WAIT.toSeconds();

    private static final int MIN_CENTS = 100;
    private static final int AMOUNTS = 100_000;
    private static final int MAX_TRIES = 10;
    private static final Duration RETRY_AFTER = Duration.ofSeconds(1);
    private static final Duration LEDGER_POLL = Duration.ofMillis(25);
    private static final int SIGNIFICANT_DIGITS = 3;

    public record Burst(int payments, long nanos) {
        public static Burst since(long startNanos, int payments) {
            return new Burst(payments, System.nanoTime() - startNanos);
        }

        public double perSecond() {
            return payments * 1e9 / nanos;
        }
    }

    private interface Task {
        void run(long number) throws IOException;
    }

    private interface Request {
        void send(Connection client, long dueNanos) throws IOException;
    }

    private final Api api;
    private final ChargeAudit audit;
    private final AtomicInteger posted = new AtomicInteger();
    private final AtomicInteger acknowledged = new AtomicInteger();

    public Load(Api api, ChargeAudit audit) {
        this.api = api;
        this.audit = audit;
    }

    public int acknowledged() {
        return acknowledged.get();
    }

    /** Notes a payment that the gateway must charge, and returns its id. */
    public String acknowledge(String paymentId, int cents) {
        audit.acknowledge(paymentId, cents);
        acknowledged.incrementAndGet();
        return paymentId;
    }

    public void post(int clients, int payments, Until until) {
        AtomicInteger left = new AtomicInteger(payments);
        closedLoop(clients, () -> left.getAndDecrement() > 0, until);
    }

    public Burst postFor(int clients, Duration time) {
        int before = acknowledged();
        long start = System.nanoTime();
        closedLoop(clients, () -> System.nanoTime() - start < time.toNanos(), Until.ACCEPTED);
        return Burst.since(start, acknowledged() - before);
    }

    /** Posts as fast as the gateway is charged, and at most this many payments ahead of it. Returns how many. */
    public int postAhead(int window, Duration time) {
        int before = acknowledged();
        long end = System.nanoTime() + time.toNanos();
        Semaphore permits = new Semaphore(window);
        long chargedBefore = audit.charged();
        Thread.startVirtualThread(() -> {
            try {
                for (long seen = chargedBefore; System.nanoTime() - end < 0; ) {
                    Await.pause(LEDGER_POLL);
                    int more = Math.toIntExact(audit.charged() - seen);
                    permits.release(more);
                    seen += more;
                }
            } finally {
                // Each client that waits needs a permit to see that the time is up.
                Await.pauseUntil(end);
                permits.release(CONCURRENT_CLIENTS);
            }
        });
        closedLoop(
                CONCURRENT_CLIENTS,
                () -> {
                    permits.acquireUninterruptibly();
                    return System.nanoTime() - end < 0;
                },
                Until.ACCEPTED);
        return acknowledged() - before;
    }

    /** Counts nanoseconds from when each request was due, so the requests that a stall delays are counted too. */
    public Histogram postSteadily(int perSecond, Duration time, Until until) {
        Histogram latencies = new ConcurrentHistogram(SIGNIFICANT_DIGITS);
        openLoop(perSecond, time, (client, due) -> {
            pay(client, until);
            latencies.recordValue(System.nanoTime() - due);
        });
        return latencies;
    }

    /** Posts each payment once, whatever comes of it, and returns those that were accepted. */
    public Burst flood(int perSecond, Duration time) {
        int before = acknowledged();
        long start = System.nanoTime();
        openLoop(perSecond, time, (client, _) -> tryToPay(client, posted.incrementAndGet(), Until.ACCEPTED));
        return Burst.since(start, acknowledged() - before);
    }

    private void openLoop(int perSecond, Duration time, Request request) {
        Deque<Connection> idle = new ConcurrentLinkedDeque<>();
        long gap = Duration.ofSeconds(1).toNanos() / perSecond;
        long start = System.nanoTime();
        // Each thread starts when it is due, since a long run has too many to start at once.
        LongStream dueTimes =
                LongStream.rangeClosed(1, time.toNanos() / gap).map(number -> Await.pauseUntil(start + number * gap));
        concurrently(dueTimes, due -> {
            Connection reused = idle.poll();
            Connection client = reused == null ? new Connection(api.url().getPort()) : reused;
            request.send(client, due);
            idle.push(client);
        });
        concurrently(LongStream.range(0, idle.size()), _ -> idle.pop().close());
    }

    private void closedLoop(int clients, BooleanSupplier more, Until until) {
        concurrently(LongStream.range(0, clients), _ -> {
            try (Connection client = new Connection(api.url().getPort())) {
                while (more.getAsBoolean()) {
                    pay(client, until);
                }
            }
        });
    }

    private void pay(Connection client, Until until) throws IOException {
        int number = posted.incrementAndGet();
        for (int tries = 1; !tryToPay(client, number, until); tries++) {
            if (tries == MAX_TRIES) {
                throw BenchException.logged("The API keeps turning a payment away");
            }
            Await.pause(RETRY_AFTER);
        }
    }

    /** False after a 503, or if the API had no room to wait for the outcome. */
    private boolean tryToPay(Connection client, int number, Until until) throws IOException {
        int cents = MIN_CENTS + number % AMOUNTS;
        Connection.Answer answer = client.send(paymentRequest("order-" + number, cents, until));
        if (answer.status() == HTTP_OK || (answer.status() == HTTP_ACCEPTED && until == Until.ACCEPTED)) {
            acknowledge(answer.paymentId(), cents);
            return true;
        }
        if (answer.status() != HTTP_UNAVAILABLE && answer.status() != HTTP_ACCEPTED) {
            throw BenchException.logged("The API answered " + answer.status());
        }
        return false;
    }

    private String paymentRequest(String key, int cents, Until until) {
        String body = "{\"amount\":" + cents + ",\"currency\":\"USD\",\"payment_method\":\"pm_card_visa\"}";
        String header = "Idempotency-Key: " + key;
        return until == Until.OUTCOME
                ? Connection.request(api, "POST /v1/payments", body, header, PREFER_WAIT)
                : Connection.request(api, "POST /v1/payments", body, header);
    }

    private static void concurrently(LongStream numbers, Task task) {
        AtomicReference<@Nullable Exception> failure = new AtomicReference<>();
        try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
            numbers.forEach(number -> threads.execute(() -> {
                try {
                    task.run(number);
                } catch (IOException | RuntimeException e) {
                    failure.compareAndSet(null, e);
                }
            }));
        }
        Exception first = failure.get();
        if (first != null) {
            throw first instanceof RuntimeException unchecked
                    ? unchecked
                    : new BenchException("The API failed: " + first.getMessage() + ".");
        }
    }
}
