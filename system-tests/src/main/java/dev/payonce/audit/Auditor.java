package dev.payonce.audit;

import static dev.payonce.audit.Violation.Kind.DOUBLED;
import static dev.payonce.audit.Violation.Kind.LOST;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Client.Told;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Parallel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.LongSupplier;
import tools.jackson.databind.JsonNode;

/**
 * Compares three records of the same payments: what clients were told, what the API says, and the gateway's ledger.
 * It covers what happens after it is made.
 */
public final class Auditor {
    private static final int READERS = 16;
    private static final int MAX_EXPLAINED = 10;

    /** What was wrong, and how many payments ended in each status. */
    public record Verdict(Map<String, Integer> statuses, List<Violation> violations, String explanation) {
        public long count(Violation.Kind kind) {
            return violations.stream().filter(each -> each.kind() == kind).count();
        }
    }

    private final Gateway gateway;
    private final LongSupplier outboxSize;
    private final int earlierIntents;

    public Auditor(Gateway gateway, LongSupplier outboxSize) {
        this.gateway = gateway;
        this.outboxSize = outboxSize;
        this.earlierIntents = gateway.ledger().size();
    }

    /** Waits until the outbox is empty and no request is on its way to the gateway, then audits. */
    public Verdict audit(List<Client> clients, Duration patience) {
        return auditRecords(clients.stream().map(ClientRecord::of).toList(), patience);
    }

    /** The same, for clients that keep their own record. */
    public Verdict auditRecords(List<ClientRecord> records, Duration patience) {
        List<Violation> violations = new ArrayList<>();
        try {
            Await.until("the outbox is empty and the gateway idle", patience, this::isIdle);
        } catch (AssertionError stillBusy) {
            violations.add(
                    new Violation(LOST, "", outboxSize.getAsLong() + " rows are left. " + stillBusy.getMessage()));
        }
        Map<String, List<JsonNode>> intents = new HashMap<>(gateway.ledger().stream()
                .skip(earlierIntents)
                .collect(groupingBy(intent -> intent.path("payonce_id").asString(""))));

        List<Evidence> all = new ArrayList<>();
        for (ClientRecord clientRecord : records) {
            List<JsonNode> refunds = clientRecord.client().list("/v1/refunds");
            all.addAll(evidence(clientRecord, intents, refunds));
            violations.addAll(refundKeys(clientRecord, refunds));
            violations.addAll(keysWithTwoIds(clientRecord));
        }
        all.forEach(evidence -> intents.remove(evidence.id()));
        intents.forEach((id, strays) -> all.add(new Evidence(id, List.of(), null, List.of(), strays, List.of())));

        Map<String, Integer> statuses = new HashMap<>();
        Map<String, Evidence> byId = new HashMap<>();
        for (Evidence evidence : all) {
            byId.put(evidence.id(), evidence);
            violations.addAll(Rules.check(evidence));
            if (evidence.payment() != null) {
                statuses.merge(evidence.payment().path("status").asString(), 1, Integer::sum);
            }
        }
        String explanation = violations.stream()
                .limit(MAX_EXPLAINED)
                .map(violation -> Explanation.of(violation, byId.get(violation.paymentId()), gateway))
                .collect(joining("\n"));
        return new Verdict(statuses, violations, explanation);
    }

    private boolean isIdle() {
        JsonNode stats = gateway.stats();
        return outboxSize.getAsLong() == 0
                && stats.path("late_pending").asInt() == 0
                && stats.path("in_flight").asInt() == 0;
    }

    private static List<Evidence> evidence(
            ClientRecord clientRecord, Map<String, List<JsonNode>> intents, List<JsonNode> allRefunds) {
        Client client = clientRecord.client();
        Map<String, List<JsonNode>> refunds = allRefunds.stream()
                .collect(groupingBy(refund -> refund.path("payment_id").asString()));
        Map<String, List<Told>> told = clientRecord.told().stream().collect(groupingBy(Told::id));
        Map<String, JsonNode> payments = new HashMap<>();
        client.list("/v1/payments")
                .forEach(payment -> payments.put(payment.path("id").asString(), payment));
        Set<String> union = new TreeSet<>(told.keySet());
        union.addAll(payments.keySet());
        List<String> ids = List.copyOf(union);
        return Parallel.run(ids.size(), READERS, i -> {
            String id = ids.get(i);
            return new Evidence(
                    id,
                    told.getOrDefault(id, List.of()),
                    payments.get(id),
                    payments.containsKey(id) ? client.timeline(id) : List.of(),
                    intents.getOrDefault(id, List.of()),
                    refunds.getOrDefault(id, List.of()),
                    clientRecord.circumstances().apply(id));
        });
    }

    private static List<Violation> refundKeys(ClientRecord clientRecord, List<JsonNode> refunds) {
        Set<String> existing =
                refunds.stream().map(refund -> refund.path("id").asString()).collect(toSet());
        List<Violation> violations = new ArrayList<>();
        for (Set<String> ids : clientRecord.refundIdsByKey().values()) {
            if (ids.size() > 1) {
                violations.add(new Violation(DOUBLED, "", "the refunds " + ids + " share a key"));
            } else if (!existing.containsAll(ids)) {
                violations.add(new Violation(LOST, "", "the refund " + ids + " was acknowledged and does not exist"));
            }
        }
        return violations;
    }

    private static List<Violation> keysWithTwoIds(ClientRecord clientRecord) {
        Map<String, String> idOfKey = new HashMap<>();
        List<Violation> violations = new ArrayList<>();
        for (Told told : clientRecord.told()) {
            if (told.order() != null) {
                String first = idOfKey.computeIfAbsent(told.order().key(), _ -> told.id());
                if (!first.equals(told.id())) {
                    violations.add(new Violation(DOUBLED, told.id(), "shares its key with " + first));
                }
            }
        }
        return violations;
    }
}
