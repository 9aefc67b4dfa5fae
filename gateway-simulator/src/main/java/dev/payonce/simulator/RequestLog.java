package dev.payonce.simulator;

import io.netty.handler.codec.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Counts the requests to Stripe's API and remembers the latest. */
final class RequestLog {
    private static final int MAX_REMEMBERED = 200_000;

    /** One request; it is filled in as the request goes on. */
    static final class Entry {
        private final long at = System.currentTimeMillis();
        private final Operation operation;
        private final RequestSubject subject;
        private final @Nullable String key;

        @Nullable
        String intent;

        @Nullable
        String fault;

        private int status;
        private long requestId;

        private Entry(StripeRequest call, RequestSubject subject) {
            this.operation = call.operation();
            this.subject = subject;
            this.key = call.key();
            this.intent = subject.intent();
        }
    }

    private final Deque<Entry> latest = new ArrayDeque<>();
    private final Map<Operation, Long> operations = new EnumMap<>(Operation.class);
    private final Map<Integer, Long> statuses = new TreeMap<>();
    private int inFlight;
    private int maxInFlight;
    int latePending;

    Entry arrived(StripeRequest call, RequestSubject subject) {
        if (latest.size() == MAX_REMEMBERED) {
            latest.removeFirst();
        }
        var entry = new Entry(call, subject);
        latest.addLast(entry);
        operations.merge(call.operation(), 1L, Long::sum);
        inFlight++;
        maxInFlight = Math.max(maxInFlight, inFlight);
        return entry;
    }

    /** Gives the answer its {@code Request-Id}. */
    void answered(@Nullable Entry entry, HttpResponse response) {
        int status = response.status().code();
        long requestId = ThreadLocalRandom.current().nextLong();
        response.headers().set("Request-Id", requestId(requestId));
        if (entry != null) {
            entry.status = status;
            entry.requestId = requestId;
        }
        statuses.merge(status, 1L, Long::sum);
    }

    private static String requestId(long number) {
        return "req_" + Long.toHexString(number);
    }

    void finished() {
        inFlight--;
    }

    ArrayNode requests(String payonceId) {
        var requests = Json.MAPPER.createArrayNode();
        for (var entry : latest) {
            if (entry.subject.concerns(payonceId)) {
                requests.addObject()
                        .put("at", Instant.ofEpochMilli(entry.at).toString())
                        .put("operation", entry.operation.toString())
                        .put("intent", entry.intent)
                        .put("idempotency_key", entry.key)
                        .put("status", entry.status == 0 ? null : Integer.valueOf(entry.status))
                        .put("request_id", entry.status == 0 ? null : requestId(entry.requestId))
                        .put("fault", entry.fault);
            }
        }
        return requests;
    }

    ObjectNode stats() {
        var stats = Json.object();
        var byOperation = stats.putObject("operations");
        for (var operation : Operation.values()) {
            if (operation != Operation.ANY) {
                byOperation.put(operation.toString(), operations.getOrDefault(operation, 0L));
            }
        }
        var byStatus = stats.putObject("statuses");
        statuses.forEach((status, count) -> byStatus.put(status.toString(), count));
        return stats.put("in_flight", inFlight)
                .put("max_in_flight", maxInFlight)
                .put("late_pending", latePending);
    }
}
