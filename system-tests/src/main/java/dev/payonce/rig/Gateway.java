package dev.payonce.rig;

import java.io.BufferedReader;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The simulator's controls and its ledger. */
public record Gateway(URI url) {
    public static final String WEBHOOK_SECRET = "whsec_of_the_simulator";

    public record Fault(Gateway gateway, String id) {
        public int fired() {
            return gateway.call("GET", "faults/" + id, null).path("fired").asInt();
        }

        public Fault awaitFired(int times) {
            Await.until("the gateway's " + id + " has fired " + times + " times", () -> fired() >= times);
            return this;
        }

        /** Also lets held requests go on. */
        public void remove() {
            gateway.call("DELETE", "faults/" + id, null);
        }
    }

    /** Members come as name, value, name, value. */
    public Fault fault(String operation, Object... members) {
        Map<Object, Object> body = new HashMap<>(Map.of("operation", operation));
        for (int i = 0; i < members.length; i += 2) {
            body.put(members[i], members[i + 1]);
        }
        return new Fault(this, call("POST", "faults", body).path("id").asString());
    }

    public void latency(int millis) {
        call("PUT", "settings", Map.of("latency_ms", millis));
    }

    /** Also sets the latency and the limits back to none. */
    public void eventLag(int millis) {
        call("PUT", "settings", Map.of("event_lag_ms", millis));
    }

    /** A key that opens another Stripe account, which sees nothing of the default one. */
    public static String keyOf(String account) {
        return "sk_test_acct_" + account + "_rig";
    }

    /** Ends an intent's {@code processing} now. */
    public void settle(String intent) {
        call("POST", "intents/" + intent + "/settle", null);
    }

    /** Into the list of {@code payment_intents}, {@code refunds} or {@code events}. */
    public void plantMalformed(String resource) {
        call("POST", "malformed", Map.of("resource", resource));
    }

    /** The id of a new payment method, which only that customer can pay with. */
    public String attach(String token, String customer) {
        return outsider("/v1/payment_methods/" + token + "/attach", "customer=" + customer)
                .ok()
                .json()
                .path("id")
                .asString();
    }

    /** Somebody other than Payonce confirms the intent with a good card. */
    public Http.Reply confirmAsOutsider(String intent) {
        return outsider("/v1/payment_intents/" + intent + "/confirm", "payment_method=pm_card_visa");
    }

    /** Requests a second, for the account and for each endpoint. It also sets the latency back to none. */
    public void limits(int account, int endpoint) {
        call("PUT", "settings", Map.of("account_limit", account, "endpoint_limit", endpoint));
    }

    /** The ledger with one intent on each line, for one that is too long to keep in memory. The caller closes it. */
    public BufferedReader streamLedger() {
        return Http.stream(url.resolve("/_simulator/ledger"), Map.of());
    }

    public void forgetKeys() {
        call("POST", "forget-keys", null);
    }

    /** A refund's key that went while its sends are on their way would stand for a send that took a day to arrive. */
    public void forgetKeysExceptOfNewRefunds() {
        call("POST", "forget-keys?spare=re_", null);
    }

    public void heal() {
        call("DELETE", "faults", null);
        latency(0);
        call("PUT", "webhook", Map.of());
    }

    /** Has it send its events to an API, each this many times. */
    public void sendWebhooks(Node api, int copies) {
        call(
                "PUT",
                "webhook",
                Map.of("url", api.url() + "/v1/gateway-events/stripe", "secret", WEBHOOK_SECRET, "copies", copies));
    }

    /** A request to Stripe's API by somebody other than Payonce, such as its dashboard. A form makes it a POST. */
    public Http.Reply outsider(String path, @Nullable String form) {
        return Http.send(
                form == null ? "GET" : "POST",
                url.resolve(path),
                form,
                Map.of("Authorization", "Bearer sk_test_outsider", "Content-Type", "application/x-www-form-urlencoded"),
                Http.PATIENT);
    }

    public JsonNode stats() {
        return call("GET", "stats", null);
    }

    public int count(String operation) {
        return stats().path("operations").path(operation).asInt();
    }

    /** Every intent, oldest first. */
    public List<JsonNode> ledger() {
        return lines("ledger");
    }

    /** The same, for the account of {@link #keyOf}. */
    public List<JsonNode> ledger(String account) {
        return lines("ledger?account=" + account);
    }

    private List<JsonNode> lines(String path) {
        return Http.get(url.resolve("/_simulator/" + path))
                .ok()
                .body()
                .lines()
                .map(JsonMapper.shared()::readTree)
                .toList();
    }

    public List<JsonNode> requests(String paymentId) {
        return call("GET", "requests?payonce_id=" + paymentId, null)
                .valueStream()
                .toList();
    }

    /** The operations that the gateway was asked for about a payment, in order. */
    public List<String> operations(String paymentId) {
        return requests(paymentId).stream()
                .map(request -> request.path("operation").asString())
                .toList();
    }

    public JsonNode call(String method, String path, @Nullable Object body) {
        return Http.send(method, url.resolve("/_simulator/" + path), body, Map.of(), Http.PATIENT)
                .ok()
                .json();
    }
}
