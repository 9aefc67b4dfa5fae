package dev.payonce.bench.systems;

import dev.payonce.bench.host.BenchException;
import dev.payonce.bench.load.JsonApi;
import dev.payonce.bench.load.Load;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A batch of renewals, sent in bulk requests by two clients. */
public record BulkRun(RunningSystem system, JsonApi api, String batch) {
    private static final int PER_REQUEST = 1000;
    private static final int CLIENTS = 2;

    /** Of the 4 MiB that a request may have, the rest is left for the usual fields. */
    private static final int GIVEN_BYTES_PER_REQUEST = 3 << 20;

    public BulkRun(RunningSystem system, JsonApi api) {
        this(system, api, UUID.randomUUID().toString());
    }

    /** The field that keeps a payment waiting for as long as any run lasts. */
    public static Map<String, String> nextWeek() {
        return Map.of("scheduled_at", Instant.now().plus(Duration.ofDays(7)).toString());
    }

    /** Every payment has these fields, beside or in place of the usual ones. Sent again, it is the same run. */
    public Load.Burst send(int payments, Map<String, ?> fields) {
        long start = System.nanoTime();
        int fit = GIVEN_BYTES_PER_REQUEST / JsonMapper.shared().writeValueAsBytes(fields).length;
        int accepted = IntStream.range(0, payments)
                .boxed()
                .gather(Gatherers.windowFixed(Math.min(PER_REQUEST, fit)))
                .gather(Gatherers.mapConcurrent(CLIENTS, numbers -> request(numbers, fields)))
                .reduce(0, Integer::sum);
        if (accepted != payments) {
            throw new BenchException("Only " + accepted + " of " + payments + " payments were accepted.");
        }
        return Load.Burst.since(start, payments);
    }

    public List<String> ids() {
        return api.list("/v1/payments?batch=" + batch).stream()
                .map(payment -> payment.path("id").asString())
                .toList();
    }

    public JsonNode report() {
        return api.get("/v1/batches/" + batch);
    }

    public void cancel() {
        api.send("POST", "/v1/batches/" + batch + "/cancel", Map.of());
    }

    /** Waits until all have their outcomes, and adds those that succeeded to the audit. Returns their ids. */
    public List<String> finish() {
        system.awaitZero(() -> system.tables().unfinished(batch), Duration.ofMillis(200));
        return api.list("/v1/payments?status=succeeded&batch=" + batch).stream()
                .map(payment -> system.load()
                        .acknowledge(
                                payment.path("id").asString(),
                                payment.path("amount").asInt()))
                .toList();
    }

    private int request(List<Integer> numbers, Map<String, ?> fields) {
        List<Map<String, Object>> items = new ArrayList<>();
        for (int number : numbers) {
            Map<String, Object> item = new HashMap<>(Map.of(
                    "idempotency_key",
                    batch + "/" + number,
                    "amount",
                    500 + number % 5000,
                    "currency",
                    "USD",
                    "payment_method",
                    "pm_card_visa",
                    "customer",
                    "cus_" + Integer.toHexString(number * 0x9E3779B1),
                    "batch",
                    batch));
            item.putAll(fields);
            items.add(item);
        }
        return (int) api.send("POST", "/v1/payments/bulk", Map.of("payments", items))
                .path("results")
                .valueStream()
                .filter(result -> result.has("payment"))
                .count();
    }
}
