package dev.payonce.bench.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.bench.host.BenchException;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Remembers the payments that the API acknowledged, and compares them with the simulator's ledger. */
public final class ChargeAudit {
    private static final int CALL_LIMIT_MILLIS = 60_000;

    private final URI gatewayUrl;
    private final Map<String, Integer> acknowledged = new ConcurrentHashMap<>();
    private long expected;
    private long linesAudited;
    private int chargesAudited;

    public ChargeAudit(URI gatewayUrl) {
        this.gatewayUrl = gatewayUrl;
    }

    public void acknowledge(String paymentId, int cents) {
        if (acknowledged.put(paymentId, cents) != null) {
            throw new BenchException("Two requests were both answered with " + paymentId + ".");
        }
    }

    /** This many more charges are now due at the gateway. */
    public void expect(int charges) {
        expected += charges;
    }

    public long outstanding() {
        return expected - charged();
    }

    long charged() {
        return stats().path("succeeded").asLong();
    }

    /** Frees the simulator's memory, which otherwise slows the later rounds. */
    public void forgetKeys() {
        call("POST", "forget-keys", answer -> JsonMapper.shared().readTree(answer));
    }

    public void limits(int account, int endpoint) {
        call(
                "PUT",
                "settings",
                "{\"account_limit\": %d, \"endpoint_limit\": %d}".formatted(account, endpoint),
                JsonMapper.shared()::readTree);
    }

    /** The requests so far, and how many of them got 429. */
    public record Traffic(long requests, long limited) {}

    public Traffic traffic() {
        JsonNode statuses = stats().path("statuses");
        return new Traffic(
                statuses.valueStream().mapToLong(JsonNode::asLong).sum(),
                statuses.path("429").asLong(0));
    }

    public void latency(Duration call) {
        call("PUT", "settings", "{\"latency_ms\": " + call.toMillis() + "}", JsonMapper.shared()::readTree);
    }

    /**
     * Returns the number of payments so far, or throws unless the charges are exactly those payments. It reads the
     * intents that are new since the last audit, and counts the charges of the older ones.
     */
    public int audit() {
        int payments = acknowledged.size();
        long wrong = call(
                "GET",
                "ledger",
                answer -> answer.lines()
                        .skip(linesAudited)
                        .map(this::readIntent)
                        .filter(intent -> intent.path("amount_received").asInt() > 0)
                        .filter(charge -> !charge.path("currency").asString().equals("usd")
                                || !acknowledged.remove(
                                        charge.path("payonce_id").asString(),
                                        charge.path("amount_received").asInt()))
                        .count());
        chargesAudited += payments;
        if (wrong > 0 || !acknowledged.isEmpty() || charged() != chargesAudited) {
            throw new BenchException(
                    "The ledger is wrong: %d payments lack their charge, and %d charges are repeated or wrong."
                            .formatted(acknowledged.size(), wrong));
        }
        return chargesAudited;
    }

    private JsonNode readIntent(String line) {
        linesAudited++;
        return JsonMapper.shared().readTree(line);
    }

    private JsonNode stats() {
        return call("GET", "stats", JsonMapper.shared()::readTree);
    }

    private <T> T call(String method, String path, Function<BufferedReader, T> read) {
        return call(method, path, "", read);
    }

    private <T> T call(String method, String path, String body, Function<BufferedReader, T> read) {
        try {
            HttpURLConnection connection = (HttpURLConnection)
                    gatewayUrl.resolve("/_simulator/" + path).toURL().openConnection(Proxy.NO_PROXY);
            connection.setRequestMethod(method);
            connection.setConnectTimeout(CALL_LIMIT_MILLIS);
            connection.setReadTimeout(CALL_LIMIT_MILLIS);
            if (!body.isEmpty()) {
                connection.setDoOutput(true);
                connection.getOutputStream().write(body.getBytes(UTF_8));
            }
            try (BufferedReader answer =
                    new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8))) {
                return read.apply(answer);
            }
        } catch (IOException e) {
            throw new BenchException("The simulator failed: " + e.getMessage() + ".");
        }
    }
}
