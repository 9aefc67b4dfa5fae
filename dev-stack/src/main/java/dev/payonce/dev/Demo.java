package dev.payonce.dev;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code dev --demo}: a shop's traffic, a few payments a second, with some of everything that the console shows. */
final class Demo {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final int MAX_IN_FLIGHT = 16;
    private static final double MEAN_GAP_MILLIS = 500;
    private static final Duration WAVE_PERIOD = Duration.ofMinutes(4);
    private static final Duration BATCH_EVERY = Duration.ofMinutes(3);
    private static final int BATCH_SIZE = 300;
    private static final Duration BATCH_STEP = Duration.ofMillis(500);
    private static final int CUSTOMERS = 400;

    private record Product(String name, int amount, String currency) {}

    private static final List<Product> PRODUCTS = List.of(
            new Product("Espresso beans, 1 kg", 2450, "USD"),
            new Product("Hand grinder", 8900, "USD"),
            new Product("Espresso machine", 124_900, "USD"),
            new Product("Café crème, 12 capsules", 690, "EUR"),
            new Product("Barista course", 14_500, "GBP"),
            new Product("Matcha set", 5400, "JPY"),
            new Product("Cardamom blend", 4250, "KWD"));

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();
    private final Semaphore inFlight = new Semaphore(MAX_IN_FLIGHT);
    private final Random random = new Random();
    private final URI api;
    private final String apiKey;

    Demo(URI api, String apiKey) {
        this.api = api;
        this.apiKey = apiKey;
    }

    void runUntil(BooleanSupplier stopping) throws InterruptedException {
        Instant nextBatch = Instant.now();
        while (!stopping.getAsBoolean()) {
            if (!Instant.now().isBefore(nextBatch)) {
                nextBatch = Instant.now().plus(BATCH_EVERY);
                start(this::bill);
            }
            start(this::sell);
            double wave = 1 + 0.5 * Math.sin(2 * Math.PI * System.currentTimeMillis() / WAVE_PERIOD.toMillis());
            Thread.sleep(Math.round(random.nextExponential() * MEAN_GAP_MILLIS * wave));
        }
    }

    private void start(Runnable requests) {
        if (inFlight.tryAcquire()) {
            Thread.startVirtualThread(() -> {
                try {
                    requests.run();
                } finally {
                    inFlight.release();
                }
            });
        }
    }

    /** One order. Some are authorized and then captured or voided, and some are refunded. */
    private void sell() {
        Product product = PRODUCTS.get(random.nextInt(PRODUCTS.size()));
        Map<String, Object> payment = payment(product);
        payment.put("reference", "order-" + random.nextInt(100_000, 1_000_000));
        payment.put("metadata", Map.of("channel", random.nextBoolean() ? "web" : "app"));
        payment.put("capture", random.nextInt(100) < 8 ? "manual" : "automatic");
        post("/v1/payments", payment).ifPresent(answer -> {
            String path = "/v1/payments/" + answer.path("id").asString("");
            String status = answer.path("status").asString("");
            if (status.equals("authorized")) {
                post(path + (random.nextInt(4) == 0 ? "/cancel" : "/capture"), Map.of());
            } else if (status.equals("succeeded") && random.nextInt(100) < 6) {
                post(path + "/refunds", Map.of("reason", "Returned unopened"));
            }
        });
    }

    /** A billing run, scheduled over some minutes so that there is time to watch it. */
    private void bill() {
        Instant now = Instant.now();
        List<Map<String, Object>> payments = new ArrayList<>();
        for (int i = 0; i < BATCH_SIZE; i++) {
            Map<String, Object> payment = payment(new Product("Monthly subscription", 1900, "USD"));
            payment.put("idempotency_key", UUID.randomUUID());
            payment.put("batch", "renewals-" + now.truncatedTo(ChronoUnit.SECONDS));
            payment.put("scheduled_at", now.plus(BATCH_STEP.multipliedBy(i)).toString());
            payments.add(payment);
        }
        post("/v1/payments/bulk", Map.of("payments", payments));
    }

    private Map<String, Object> payment(Product product) {
        return new HashMap<>(Map.of(
                "amount", product.amount(),
                "currency", product.currency(),
                "description", product.name(),
                "customer", "cus_demo" + random.nextInt(CUSTOMERS),
                "payment_method", card()));
    }

    private String card() {
        return switch (random.nextInt(100)) {
            case 0, 1, 2 -> "pm_card_visa_chargeDeclined";
            case 3, 4, 5, 6 -> "pm_card_visa_chargeDeclinedInsufficientFunds";
            case 7 -> "pm_card_authenticationRequired";
            case 8 -> "pm_payonce_slow";
            case 9, 10 -> "pm_payonce_unknown";
            default -> "pm_card_visa";
        };
    }

    /** Empty if the API is away. It is being restarted, and a demo can do without one order. */
    private Optional<JsonNode> post(String path, Object body) {
        HttpRequest request = HttpRequest.newBuilder(api.resolve(path))
                .timeout(TIMEOUT)
                .header("Authorization", "Bearer " + apiKey)
                .header("Content-Type", "application/json")
                .header("Idempotency-Key", UUID.randomUUID().toString())
                .header("Prefer", "wait=5")
                .POST(HttpRequest.BodyPublishers.ofString(JsonMapper.shared().writeValueAsString(body)))
                .build();
        return http.sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> Optional.of(JsonMapper.shared().readTree(response.body())))
                .exceptionally(_ -> Optional.empty())
                .join();
    }
}
