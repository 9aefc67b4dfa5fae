package dev.payonce.bench.neighbours;

import static java.net.HttpURLConnection.HTTP_ACCEPTED;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import dev.payonce.bench.load.Connection;
import dev.payonce.bench.load.Connection.Answer;
import dev.payonce.bench.load.Load;
import dev.payonce.bench.neighbours.Experience.Delay;
import dev.payonce.bench.neighbours.Experience.Trouble;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.rig.Api;
import dev.payonce.rig.Await;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjLongConsumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A well-behaved account. Its requests start at a fixed pace and are timed from when they were due, so a stall counts in
 * full. Each opens a new connection, which the API must then have room for.
 */
final class Bystander implements AutoCloseable {
    private static final Duration GAP = Duration.ofMillis(100);
    private static final Duration PAUSE_AFTER_EARLY_ANSWER = Duration.ofSeconds(1);
    private static final int PAYMENTS_PER_BULK_REQUEST = 2;

    private final List<ObjLongConsumer<Experience>> cycle =
            List.of(this::checkOut, this::readFeed, this::checkOut, this::readFeed, this::payInBulk);
    private final RunningSystem system;
    private final Api api;
    private final Webhooks webhooks;
    private final AtomicInteger acknowledged = new AtomicInteger();
    private final AtomicInteger inFlight = new AtomicInteger();
    private final AtomicLong latestPaidDue = new AtomicLong(System.nanoTime());

    /** Payments that were refused or got no answer. Each may have been stored all the same. */
    private final Queue<Order> unacknowledged = new ConcurrentLinkedQueue<>();

    private volatile String cursor = "";

    Bystander(RunningSystem system) {
        this.system = system;
        api = system.api().api();
        webhooks = new Webhooks(system.api());
    }

    /**
     * Starts requests at this many times its usual pace while {@code period} runs. The result is complete once the
     * bystander {@link #isServed}, and {@link #addWebhookDelays} has been called.
     */
    Experience measure(int pace, Runnable period) {
        Experience experience = new Experience();
        long gap = GAP.toNanos() / pace;
        long start = System.nanoTime();
        AtomicInteger started = new AtomicInteger();
        Runnable startNext = () -> {
            int number = started.getAndIncrement();
            inBackground(() -> cycle.get(number % cycle.size()).accept(experience, start + number * gap));
        };
        webhooks.beginPeriod();
        try (ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor()) {
            var _ = clock.scheduleAtFixedRate(startNext, 0, gap, TimeUnit.NANOSECONDS);
            period.run();
        }
        webhooks.endPeriod();
        return experience;
    }

    /** Whether every request has ended, and a webhook has announced every acknowledged payment. */
    boolean isServed() {
        return inFlight.get() == 0 && webhooks.paymentsAnnounced() >= acknowledged.get();
    }

    boolean hasPaidACheckoutDueAfter(long nanoTime) {
        return latestPaidDue.get() - nanoTime > 0;
    }

    /** Of the events of the latest period. */
    void addWebhookDelays(Experience experience) {
        webhooks.delays().forEach(delay -> experience.add(Delay.WEBHOOK, delay.toNanos()));
    }

    /** Waits for the requests in flight, and then sends each unacknowledged payment again under its key. */
    void catchUp() {
        Await.until("the bystander's requests have ended", () -> inFlight.get() == 0);
        Parallel.run(unacknowledged.size(), Load.CONCURRENT_CLIENTS, _ -> {
            Order order = unacknowledged.remove();
            JsonNode payment = system.api().send("POST", "/v1/payments", order.body(), "Idempotency-Key", order.key());
            acknowledge(order, payment);
            return order;
        });
    }

    private void checkOut(Experience experience, long due) {
        Order order = Order.good();
        String request = Connection.request(
                api, "POST /v1/payments", json(order.body()), "Idempotency-Key: " + order.key(), Load.PREFER_WAIT);
        Optional<Answer> answer = send(request, experience);
        answer.ifPresentOrElse(first -> acknowledge(order, first.json()), () -> unacknowledged.add(order));
        while (hasStatus(answer, HTTP_ACCEPTED) && System.nanoTime() - due < Load.WAIT.toNanos()) {
            experience.add(Trouble.EARLY_ANSWERS);
            Await.pause(PAUSE_AFTER_EARLY_ANSWER);
            answer = send(request, experience);
        }
        experience.add(Delay.CHECKOUT, System.nanoTime() - due);
        if (hasStatus(answer, HTTP_OK)) {
            latestPaidDue.accumulateAndGet(due, Math::max);
        }
    }

    private void readFeed(Experience experience, long due) {
        Optional<Answer> page = send(Connection.request(api, "GET /v1/events" + cursor, ""), experience);
        experience.add(Delay.FEED, System.nanoTime() - due);
        page.ifPresent(
                read -> cursor = "?cursor=" + read.json().path("next_cursor").asString());
    }

    private void payInBulk(Experience experience, long due) {
        // With the priority spelled out, each is the same request when it is sent again alone.
        List<Order> orders = Stream.generate(() -> Order.good().with("priority", "bulk"))
                .limit(PAYMENTS_PER_BULK_REQUEST)
                .toList();
        String body = json(Map.of("payments", orders.stream().map(Order::item).toList()));
        Optional<Answer> answer = send(Connection.request(api, "POST /v1/payments/bulk", body), experience);
        experience.add(Delay.BULK, System.nanoTime() - due);
        if (answer.isEmpty()) {
            unacknowledged.addAll(orders);
            return;
        }
        JsonNode results = answer.get().json().path("results");
        for (int i = 0; i < orders.size(); i++) {
            if (isSuccess(results.path(i).path("status").asInt(), experience)) {
                acknowledge(orders.get(i), results.path(i).path("payment"));
            } else {
                unacknowledged.add(orders.get(i));
            }
        }
    }

    /** Empty unless the answer is a success. */
    private Optional<Answer> send(String request, Experience experience) {
        try (Connection connection = new Connection(api.url().getPort())) {
            return Optional.of(connection.send(request)).filter(answer -> isSuccess(answer.status(), experience));
        } catch (IOException noAnswer) {
            experience.add(Trouble.OTHER_ERRORS);
            return Optional.empty();
        }
    }

    /** Any other status is counted as trouble. */
    private static boolean isSuccess(int status, Experience experience) {
        boolean success = status == HTTP_OK || status == HTTP_ACCEPTED;
        if (!success) {
            experience.add(status == HTTP_UNAVAILABLE ? Trouble.UNAVAILABLE : Trouble.OTHER_ERRORS);
        }
        return success;
    }

    private static boolean hasStatus(Optional<Answer> answer, int status) {
        return answer.isPresent() && answer.get().status() == status;
    }

    private void acknowledge(Order order, JsonNode payment) {
        system.audit().acknowledge(payment.path("id").asString(), order.amount());
        acknowledged.incrementAndGet();
    }

    private void inBackground(Runnable request) {
        inFlight.incrementAndGet();
        Thread.startVirtualThread(() -> {
            try {
                request.run();
            } finally {
                inFlight.decrementAndGet();
            }
        });
    }

    private static String json(Object body) {
        return JsonMapper.shared().writeValueAsString(body);
    }

    @Override
    public void close() {
        webhooks.close();
    }
}
