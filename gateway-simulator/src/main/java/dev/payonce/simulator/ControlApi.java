package dev.payonce.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The API under {@code /_simulator/}, with which tests read the ledger and program faults. */
record ControlApi(Accounts accounts, Faults faults, Limits limits, RequestLog requestLog, Webhooks webhooks) {
    static final String PREFIX = "/_simulator/";
    private static final long SPARED_MILLIS = 60_000;

    /** Small enough that a long ledger does not delay the payments that share its thread. */
    private static final int INTENTS_PER_CHUNK = 500;

    void handle(FullHttpRequest request, Connection connection) {
        try {
            var uri = new QueryStringDecoder(request.uri());
            var query = Params.parse(uri.rawQuery());
            var path = uri.rawPath().substring(PREFIX.length()).split("/", -1);
            var id = "";
            if (path.length > 1) {
                id = path[1];
                path[1] = "{id}";
            }
            var route = request.method() + " " + String.join("/", path);
            if (route.equals("GET ledger")) {
                streamLedger(account(query).ledger, query.text("payonce_id"), connection);
            } else {
                connection.send(Connection.json(
                        200, answer(route, id, query, request.content().toString(UTF_8))));
            }
        } catch (ApiError.Refused refused) {
            connection.send(Reply.of(refused.error).toHttp());
        } catch (JacksonException | IllegalArgumentException e) {
            connection.send(
                    Reply.of(ApiError.invalid(String.valueOf(e.getMessage()))).toHttp());
        }
    }

    private JsonNode answer(String route, String id, Params query, String body) {
        return switch (route) {
            case "GET health" -> Json.object().put("status", "up");
            case "GET requests" -> requestLog.requests(query.required("payonce_id"));
            case "GET stats" ->
                requestLog.stats().put("succeeded", account(query).ledger.succeeded());
            case "POST faults" -> Json.object().put("id", faults.add(read(body, Fault.Spec.class)).id);
            case "GET faults/{id}" ->
                Json.object().put("id", id).put("fired", faults.get(id).fired());
            case "POST payment-methods/{id}/set-up" -> setUp(TestToken.of("id", id), query);
            default -> {
                perform(route, id, query, body);
                yield Json.object();
            }
        };
    }

    private void perform(String route, String id, Params query, String body) {
        var account = account(query);
        var ledger = account.ledger;
        switch (route) {
            case "DELETE faults/{id}" -> faults.delete(id);
            case "DELETE faults" -> faults.deleteAll();
            case "PUT settings" -> limits.set(read(body, Limits.Settings.class));
            case "PUT webhook" -> webhooks.sendTo(read(body, Webhooks.Endpoint.class));
            case "POST forget-keys" -> ledger.commit(Change.forgetKeysExcept(spared(query.text("spare"))));
            case "POST intents/{id}/lapse" -> account.lapse(ledger.intents.get("id", id));
            case "POST intents/{id}/settle" -> account.settle(ledger.intents.get("id", id));
            case "POST intents/{id}/dispute" -> account.dispute(ledger.intents.get("id", id));
            case "POST refunds/{id}/fail" -> account.fail(ledger.refunds.get("id", id));
            case "POST malformed" -> ledger.commit(Change.insert(malformed(body)));
            default -> throw ApiError.missing("id", route).raise();
        }
    }

    private JsonNode setUp(TestToken token, Params query) {
        var method = account(query).setUp(token, query.required("customer"));
        var mandate = method.mandate();
        return Json.object().put("id", method.id()).put("mandate", mandate == null ? null : mandate.id());
    }

    private StripeAccount account(Params query) {
        return accounts.get(query.text("account"));
    }

    private static Malformed malformed(String body) {
        var resource = read(body, Malformed.Request.class).resource();
        if (resource == null) {
            throw new IllegalArgumentException("resource must be payment_intents, refunds or events.");
        }
        return resource;
    }

    private static Change.@Nullable Spared spared(@Nullable String prefix) {
        return prefix == null ? null : new Change.Spared(prefix, System.currentTimeMillis() - SPARED_MILLIS);
    }

    private static <T> T read(String body, Class<T> type) {
        T value = Json.MAPPER.readValue(body, type);
        if (value == null) {
            throw new IllegalArgumentException("The body must be a JSON object.");
        }
        return value;
    }

    private static void streamLedger(Ledger ledger, @Nullable String payonceId, Connection connection) {
        int size = ledger.intents.all().size();
        connection.stream("application/x-ndjson", Math.ceilDiv(size, INTENTS_PER_CHUNK), chunk -> {
            int from = chunk * INTENTS_PER_CHUNK;
            var lines = new ByteArrayOutputStream();
            for (var intent : ledger.intents.all().subList(from, Math.min(size, from + INTENTS_PER_CHUNK))) {
                if (Malformed.is(intent)) {
                    continue;
                }
                var refunds = ledger.refundsOf(intent);
                if (payonceId == null
                        || payonceId.equals(intent.payonceId())
                        || refunds.stream().anyMatch(refund -> payonceId.equals(refund.payonceId()))) {
                    lines.writeBytes(Json.bytes(line(intent, refunds)));
                    lines.write('\n');
                }
            }
            return lines.toByteArray();
        });
    }

    private static ObjectNode line(Intent intent, List<Refund> refunds) {
        var line = Json.object()
                .put("id", intent.id())
                .put("payonce_id", intent.payonceId())
                .put("amount", intent.terms().amount())
                .put("currency", intent.terms().currency())
                .put("status", Json.name(intent.status()))
                .put("amount_received", intent.received())
                .put("amount_refunded", intent.refunded())
                .put("disputed", intent.disputed())
                .put("customer", intent.terms().customer())
                .put("description", intent.terms().description());
        var array = line.putArray("refunds");
        refunds.forEach(refund -> array.addObject()
                .put("id", refund.id())
                .put("payonce_id", refund.payonceId())
                .put("amount", refund.amount())
                .put("status", Json.name(refund.status())));
        return line;
    }
}
