package dev.payonce.chaos;

import dev.payonce.audit.Circumstances;
import dev.payonce.audit.Circumstances.LostAnswer;
import dev.payonce.audit.ClientRecord;
import dev.payonce.rig.Client;
import dev.payonce.rig.Client.Told;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The requests of the run's account. It keeps each answer for the audit, and whether a restore may have undone it. */
final class RecordingClient {
    private final Client client;
    private final LostPeriods lostPeriods;
    private final Queue<Told> told = new ConcurrentLinkedQueue<>();
    private final Queue<LostAnswer> lost = new ConcurrentLinkedQueue<>();
    private final Map<String, Set<String>> refundIdsByKey = new ConcurrentHashMap<>();

    /** By payment id, as are the sets below. */
    final Map<String, Long> lostCaptures = new ConcurrentHashMap<>();

    final Set<String> confirmedOutside = ConcurrentHashMap.newKeySet();
    final Set<String> mustSucceed = ConcurrentHashMap.newKeySet();
    final Set<String> mustNotSucceed = ConcurrentHashMap.newKeySet();

    final AtomicInteger refundsGivenUp = new AtomicInteger();

    RecordingClient(Client client, LostPeriods lostPeriods) {
        this.client = client;
        this.lostPeriods = lostPeriods;
    }

    Reply pay(Order order) {
        Request request = new Request();
        Reply reply = client.insist("POST", "/v1/payments", order.body(), "Idempotency-Key", order.key());
        return ifSuccess(reply, payment -> request.answered(order, payment));
    }

    /** Sends the whole run again until no item gets 503, and returns the ids. */
    List<String> payInBulk(List<Order> orders) {
        var body = Map.of("payments", orders.stream().map(Order::item).toList());
        List<String> ids = new ArrayList<>();
        while (ids.size() < orders.size()) {
            ids.clear();
            Request request = new Request();
            JsonNode results =
                    client.insist("POST", "/v1/payments/bulk", body).ok().json().path("results");
            for (int i = 0; i < orders.size(); i++) {
                JsonNode result = results.path(i);
                if (result.has("payment")) {
                    request.answered(orders.get(i), result.path("payment"));
                    ids.add(result.at("/payment/id").asString());
                } else if (result.path("status").asInt() != 503) {
                    throw new AssertionError("An item of a bulk request got " + result);
                }
            }
        }
        return ids;
    }

    Reply read(String id) {
        return send("GET", id, null);
    }

    /** A request under {@code /v1/payments/} that is answered with the payment. */
    Reply send(String method, String path, @Nullable Object body) {
        Request request = new Request();
        return ifSuccess(
                client.insist(method, "/v1/payments/" + path, body), payment -> request.answered(null, payment));
    }

    Reply refund(String id, String key, @Nullable Object body) {
        return ifSuccess(
                client.insist("POST", "/v1/payments/" + id + "/refunds", body, "Idempotency-Key", key),
                refund -> refundIdsByKey
                        .computeIfAbsent(key, _ -> ConcurrentHashMap.newKeySet())
                        .add(refund.path("id").asString()));
    }

    boolean hasRefund(String key) {
        return refundIdsByKey.containsKey(key);
    }

    /** A restore undid it, and its repeat was rightly refused. The audit still finds it if the gateway has made it. */
    void giveUpRefund(String key) {
        refundIdsByKey.remove(key);
        refundsGivenUp.incrementAndGet();
    }

    /** Returns the batch's payments as they are after the cancel. A restore since it was posted may have taken it. */
    List<JsonNode> cancelBatch(String batch, int postedIn) {
        Request request = new Request();
        Reply reply = client.insist("POST", "/v1/batches/" + batch + "/cancel", null);
        if (reply.status() != 404 || !lostPeriods.lostSince(postedIn)) {
            reply.ok();
        }
        List<JsonNode> payments = client.list("/v1/payments?batch=" + batch);
        payments.forEach(payment -> request.answered(null, payment));
        return payments;
    }

    /** @param reported the payments with a {@code status_differs} that no reconciliation was asked for */
    ClientRecord clientRecord(Set<String> reported) {
        Map<String, List<LostAnswer>> lostById = lost.stream()
                .collect(Collectors.groupingBy(answer -> answer.told().id()));
        return new ClientRecord(
                client,
                List.copyOf(told),
                refundIdsByKey,
                id -> new Circumstances(
                        lostById.getOrDefault(id, List.of()),
                        lostCaptures.getOrDefault(id, 0L),
                        confirmedOutside.contains(id),
                        reported.contains(id)));
    }

    private static Reply ifSuccess(Reply reply, Consumer<JsonNode> keep) {
        if (reply.isSuccess()) {
            keep.accept(reply.json());
        }
        return reply;
    }

    /** Made just before a request is sent. */
    private final class Request {
        private final int period = lostPeriods.period();
        private final Instant at = Instant.now();

        void answered(@Nullable Order order, JsonNode payment) {
            Told answer = new Told(
                    order,
                    payment.path("id").asString(),
                    payment.path("version").asInt(),
                    payment.path("status").asString());
            told.add(answer);
            if (lostPeriods.lostSince(period)) {
                lost.add(new LostAnswer(answer, at));
            }
        }
    }
}
