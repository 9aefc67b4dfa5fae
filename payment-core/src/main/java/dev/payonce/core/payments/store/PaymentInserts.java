package dev.payonce.core.payments.store;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.payments.Acceptance;
import dev.payonce.core.payments.Intake;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Status;
import dev.payonce.core.payments.Submission;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.GroupCommit;
import dev.payonce.platform.db.OverloadedException;
import dev.payonce.platform.db.SqlFile;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;

/** Accepts payments. Those that arrive together share one statement, {@code accept.sql}, and one commit. */
public final class PaymentInserts implements Intake, AutoCloseable {
    /** More than an API admits, so that only an account's own share refuses its request. */
    private static final int MAX_QUEUED = 1024;

    /** A submission needs another insert only if an earlier one with one of its keys was itself refused. */
    private static final int MAX_TRIES = 4;

    /** As much as a bulk request can have. Its payments exceed that only if their metadata has since been replaced. */
    private static final int MAX_REPLAYED_TEXT = 4 << 20;

    private static final int PAYMENTS_PER_READ = 100;

    private static final SqlFile<Inserted> ACCEPT = SqlFile.load(
            PaymentInserts.class, "accept.sql", Inserted.class, Map.of("VERSIONS_SKIPPED", Payment.VERSIONS_SKIPPED));

    private static final SqlFile<Obstacles> FIND_OBSTACLES =
            SqlFile.load(PaymentInserts.class, "find-obstacles.sql", Obstacles.class, Status.SQL_CONSTANTS);

    private static final ArrayColumns<Submission> SUBMISSIONS = new ArrayColumns<Submission>()
            .and("id", each -> each.id().hash())
            .and("fingerprint", Submission::fingerprint)
            .and("account_seq", each -> each.caller().accountSeq())
            .and("api_key_seq", each -> each.caller().keySeq())
            .and("idempotency_key", Submission::idempotencyKey)
            .and("amount", each -> each.request().money().amount())
            .and("currency", each -> each.request().money().currency())
            .and("payment_method", each -> each.request().paymentMethod())
            .and("customer", each -> each.request().customer())
            .and("description", each -> each.request().labels().description())
            .and("reference", each -> each.request().labels().reference())
            .and("batch", each -> each.request().labels().batch())
            .and("unique_key", each -> each.request().labels().uniqueKey())
            .and("metadata", each -> JsonColumns.pairs(each.request().labels().metadata()))
            .and("gateway_options", each -> JsonColumns.json(each.request().gatewayOptions()))
            .and("manual", each -> each.request().manual())
            .and("bulk", each -> each.request().bulk())
            .and("scheduled_at", each -> each.request().timing().scheduledAt())
            .and("expires_at", each -> each.request().timing().expiresAt())
            .and("expires_in", each -> each.request().timing().expiresIn());

    private record Inserted(
            UUID id, long seq, Instant createdAt, @Nullable String gatewayReference) {}

    private record Obstacles(
            boolean lostIntentDiffers, @Nullable UUID uniqueKeyOwner) {}

    private record UniqueKey(int accountSeq, String value) {}

    private final Database database;
    private final Payments payments;
    private final Counter accepted;
    private final GroupCommit<Submission, Acceptance> group;

    public PaymentInserts(Database database, Payments payments, MeterRegistry meters) {
        this.database = database;
        this.payments = payments;
        this.accepted = meters.counter("payonce.accepted");
        this.group = new GroupCommit<>("accept", MAX_QUEUED, meters, (submissions, _) -> acceptAll(submissions));
    }

    @Override
    public Acceptance accept(Submission submission) {
        return group.submit(submission)
                .orElseThrow(() -> new OverloadedException("Its unique_key keeps changing hands."));
    }

    /** One result for each, as if they had come one after another. Empty for one that should be sent again. */
    public List<Optional<Acceptance>> acceptAll(List<Submission> submissions) {
        IdentityHashMap<Submission, Acceptance> results = new IdentityHashMap<>();
        List<Submission> open = submissions;
        for (int tries = 0; tries < MAX_TRIES && !open.isEmpty(); tries++) {
            insert(firstOfEachKey(open), results);
            // Further statements, because the insert cannot see the conflicting row whose commit it waited for.
            if (!findPayments(without(open, results), results)) {
                break;
            }
            findObstacles(without(open, results), results);
            open = without(open, results);
        }
        return submissions.stream()
                .map(each -> Optional.ofNullable(results.get(each)))
                .toList();
    }

    private static Map<UUID, Submission> firstOfEachKey(List<Submission> submissions) {
        Set<PaymentId> ids = new HashSet<>();
        Set<UniqueKey> uniqueKeys = new HashSet<>();
        Map<UUID, Submission> firsts = new HashMap<>();
        for (Submission each : submissions) {
            boolean newId = ids.add(each.id());
            String key = each.request().labels().uniqueKey();
            if ((key == null || uniqueKeys.add(new UniqueKey(each.caller().accountSeq(), key))) && newId) {
                firsts.put(each.id().hash(), each);
            }
        }
        return firsts;
    }

    private void insert(Map<UUID, Submission> byId, IdentityHashMap<Submission, Acceptance> results) {
        Map<String, String> traces = new HashMap<>();
        byId.forEach(
                (id, each) -> Optional.ofNullable(each.trace()).ifPresent(trace -> traces.put(id.toString(), trace)));
        List<Inserted> rows = database.statement(ACCEPT.with(SUBMISSIONS, List.copyOf(byId.values()))
                .with("traces", String.valueOf(JsonColumns.json(traces)))::fetch);
        accepted.increment(rows.size());
        for (Inserted row : rows) {
            Submission submission = requireNonNull(byId.get(row.id()));
            results.put(submission, submission.created(row.seq(), row.createdAt(), row.gatewayReference()));
        }
    }

    /** False if it stopped early, because the payments that are replayed have too much text. */
    private boolean findPayments(List<Submission> submissions, IdentityHashMap<Submission, Acceptance> results) {
        long text = 0;
        for (List<Submission> part : submissions.stream()
                .gather(Gatherers.windowFixed(PAYMENTS_PER_READ))
                .toList()) {
            if (text > MAX_REPLAYED_TEXT) {
                return false;
            }
            Map<PaymentId, Payment> existing =
                    payments.byId(part.stream().map(Submission::id).toList());
            for (Submission each : part) {
                Payment payment = existing.get(each.id());
                if (payment != null) {
                    results.put(each, each.against(payment));
                    text += results.get(each) instanceof Acceptance.Replayed
                            ? payment.request().metadataLength()
                            : 0;
                }
            }
        }
        return true;
    }

    private void findObstacles(List<Submission> submissions, IdentityHashMap<Submission, Acceptance> results) {
        if (submissions.isEmpty()) {
            return;
        }
        List<Obstacles> rows = database.statement(FIND_OBSTACLES.with(SUBMISSIONS, submissions)::fetch);
        for (int i = 0; i < rows.size(); i++) {
            Submission each = submissions.get(i);
            UUID owner = rows.get(i).uniqueKeyOwner();
            if (rows.get(i).lostIntentDiffers()) {
                results.put(each, new Acceptance.KeyReused(each.id()));
            } else if (owner != null && !owner.equals(each.id().hash())) {
                results.put(each, new Acceptance.UniqueKeyTaken(new PaymentId(owner)));
            }
        }
    }

    private static List<Submission> without(
            List<Submission> submissions, IdentityHashMap<Submission, Acceptance> results) {
        return submissions.stream().filter(each -> !results.containsKey(each)).toList();
    }

    @Override
    public void close() {
        group.close();
    }
}
