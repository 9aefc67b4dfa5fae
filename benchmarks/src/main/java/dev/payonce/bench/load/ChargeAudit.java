package dev.payonce.bench.load;

import dev.payonce.bench.host.BenchException;
import dev.payonce.rig.Gateway;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URLConnection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Remembers the payments that the API acknowledged, and compares them with the simulator's ledger. */
public final class ChargeAudit {
    private static final int CALL_LIMIT_MILLIS = 60_000;

    private final Gateway gateway;
    private final Map<String, Integer> acknowledged = new ConcurrentHashMap<>();
    private long expected;
    private long linesAudited;
    private int chargesAudited;

    public ChargeAudit(Gateway gateway) {
        this.gateway = gateway;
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

    /**
     * Polled 40 times a second during a measurement, on the cores that are being measured. So it uses a blocking
     * connection, and not the rig's HTTP client with its selector thread.
     */
    long charged() {
        try {
            URLConnection stats =
                    gateway.url().resolve("/_simulator/stats").toURL().openConnection(Proxy.NO_PROXY);
            stats.setConnectTimeout(CALL_LIMIT_MILLIS);
            stats.setReadTimeout(CALL_LIMIT_MILLIS);
            try (InputStream answer = stats.getInputStream()) {
                return JsonMapper.shared().readTree(answer).path("succeeded").asLong();
            }
        } catch (IOException e) {
            throw simulatorFailed(e);
        }
    }

    /** The requests so far, and how many of them got 429. */
    public record Traffic(long requests, long limited) {}

    public Traffic traffic() {
        JsonNode statuses = gateway.stats().path("statuses");
        return new Traffic(
                statuses.valueStream().mapToLong(JsonNode::asLong).sum(),
                statuses.path("429").asLong(0));
    }

    /**
     * Returns the number of payments so far, or throws unless the charges are exactly those payments. It reads the
     * intents that are new since the last audit, and counts the charges of the older ones.
     */
    public int check() {
        int payments = acknowledged.size();
        long wrong;
        try (BufferedReader ledger = gateway.streamLedger()) {
            wrong = ledger.lines()
                    .skip(linesAudited)
                    .map(this::readIntent)
                    .filter(intent -> intent.path("amount_received").asInt() > 0)
                    .filter(charge -> !charge.path("currency").asString().equals("usd")
                            || !acknowledged.remove(
                                    charge.path("payonce_id").asString(),
                                    charge.path("amount_received").asInt()))
                    .count();
        } catch (IOException e) {
            throw simulatorFailed(e);
        }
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

    private static BenchException simulatorFailed(IOException e) {
        return new BenchException("The simulator failed: " + e.getMessage() + ".");
    }
}
