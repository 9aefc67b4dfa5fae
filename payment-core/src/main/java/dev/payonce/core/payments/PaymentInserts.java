package dev.payonce.core.payments;

import static dev.payonce.schema.generated.Tables.PAYMENT;
import static java.util.Objects.requireNonNull;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.events.Announce;
import dev.payonce.core.payments.Submission.UniqueKey;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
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

/** Writes any number of new payments, with their events and outbox rows, in one statement. */
public final class PaymentInserts {
    /** An item is held over only when an earlier one with one of its keys was itself turned away. */
    private static final int MAX_ROUNDS = 4;

    /** As much as a bulk request can hold. Its payments exceed that only if their metadata has since been replaced. */
    private static final int MAX_REPLAYED_TEXT = 4 << 20;

    private static final int PAYMENTS_PER_READ = 100;

    private static final ArrayColumns<Submission> GIVEN = new ArrayColumns<Submission>()
            .and("id", "uuid", each -> each.id().hash())
            .and("fingerprint", "uuid", Submission::fingerprint)
            .and("account_seq", "int", each -> each.caller().accountSeq())
            .and("api_key_seq", "int", each -> each.caller().keySeq())
            .and("idempotency_key", "text", Submission::idempotencyKey)
            .and("amount", "bigint", each -> each.request().money().amount())
            .and("currency", "text", each -> each.request().money().currency())
            .and("payment_method", "text", each -> each.request().paymentMethod())
            .and("customer", "text", each -> each.request().customer())
            .and("description", "text", each -> each.request().labels().description())
            .and("reference", "text", each -> each.request().labels().reference())
            .and("batch", "text", each -> each.request().labels().batch())
            .and("unique_key", "text", each -> each.request().labels().uniqueKey())
            .and(
                    "metadata",
                    "json",
                    each -> JsonColumns.pairs(each.request().labels().metadata()))
            .and(
                    "gateway_options",
                    "json",
                    each -> JsonColumns.json(each.request().gatewayOptions()))
            .and("manual", "boolean", each -> each.request().manual())
            .and("bulk", "boolean", each -> each.request().bulk())
            .and("scheduled_at", "timestamptz", each -> each.request().timing().scheduledAt())
            .and("expires_at", "timestamptz", each -> each.request().timing().expiresAt())
            .and("expires_in", "int", each -> each.request().timing().expiresIn());

    // Rows go in by id, so two APIs that hold the same keys wait for each other in one order. A payment whose intent
    // a repair has remembered is marked from the start, so that nothing can cancel it or let it expire unread.
    private static final String INSERT = """
            with created as (
                insert into payment (
                    id, fingerprint, account_seq, api_key_seq, idempotency_key, amount, currency, payment_method,
                    customer, description, reference, batch, unique_key, metadata, gateway_options, manual, bulk,
                    scheduled_at, expires_at, gateway_reference, marked, status, version)
                select id, fingerprint, account_seq, api_key_seq, idempotency_key, amount, currency, payment_method,
                    customer, description, reference, batch, unique_key, metadata, gateway_options, manual, bulk,
                    scheduled_at, coalesce(expires_at, now() + expires_in * interval '1 second'),
                    intent, intent is not null, case when intent is null then 'pending' else 'processing' end::payment_status,
                    case when intent is null then 1 else %d end
                from %s left join lateral (
                    select intent, (amount, currency) = (given.amount, given.currency) as fits
                    from lost_intent where id = given.id limit 1) lost on true
                where fits is not false
                order by id
                on conflict do nothing
                returning id, scheduled_at, %s),
            announced as (%s),
            scheduled as (
                insert into outbox (id, kind, flow, priority, due_at, trace)
                select seq, 'payment', account_seq, %s, greatest(now(), scheduled_at),
                    (select ?::jsonb) ->> id::text
                from created)
            select id, seq, updated_at, gateway_reference from created
            """.formatted(
                    Payment.VERSIONS_SKIPPED,
                    GIVEN.unnest("given"),
                    Announce.PAYMENT_COLUMNS,
                    Announce.payments("created", "'payment.created'"),
                    Priority.AS_ASKED);

    private static final ArrayColumns<Submission> TURNED_AWAY = new ArrayColumns<Submission>()
            .and("id", "uuid", each -> each.id().hash())
            .and("account_seq", "int", each -> each.caller().accountSeq())
            .and("unique_key", "text", each -> each.request().labels().uniqueKey())
            .and("amount", "bigint", each -> each.request().money().amount())
            .and("currency", "text", each -> each.request().money().currency());

    private static final String OBSTACLES = """
            select exists (select from lost_intent
                           where id = given.id and (amount, currency) <> (given.amount, given.currency)),
                   (select id from payment
                    where account_seq = given.account_seq and unique_key = given.unique_key collate "C"
                      and status not in ('failed', 'canceled'))
            from %s
            """.formatted(TURNED_AWAY.unnest("given"));

    private final Database database;
    private final Payments payments;
    private final Counter accepted;

    public PaymentInserts(Database database, Payments payments, MeterRegistry meters) {
        this.accepted = meters.counter("payonce.accepted");
        this.database = database;
        this.payments = payments;
    }

    /** One result for each, as if they had come one after another. Empty for one that should be sent again. */
    public List<Optional<Acceptance>> acceptAll(List<Submission> submissions) {
        IdentityHashMap<Submission, Acceptance> results = new IdentityHashMap<>();
        List<Submission> open = submissions;
        for (int round = 0; round < MAX_ROUNDS && !open.isEmpty(); round++) {
            insert(firstOfEachKey(open), results);
            // Further statements, because the insert cannot see a twin whose commit it waited for.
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
            if (each.uniqueKey().map(uniqueKeys::add).orElse(true) && newId) {
                firsts.put(each.id().hash(), each);
            }
        }
        return firsts;
    }

    private void insert(Map<UUID, Submission> byId, IdentityHashMap<Submission, Acceptance> results) {
        var rows = database.statement(sql -> sql.resultQuery(INSERT, values(byId))
                .coerce(PAYMENT.ID, PAYMENT.SEQ, PAYMENT.CREATED_AT, PAYMENT.GATEWAY_REFERENCE)
                .fetch());
        accepted.increment(rows.size());
        for (var row : rows) {
            Submission submission = requireNonNull(byId.get(row.value1()));
            results.put(submission, submission.created(row.value2(), row.value3(), row.value4()));
        }
    }

    /** The arrays, and the traceparents by payment id. */
    private static @Nullable Object[] values(Map<UUID, Submission> byId) {
        Map<String, String> traces = new HashMap<>();
        byId.forEach(
                (id, each) -> Optional.ofNullable(each.trace()).ifPresent(trace -> traces.put(id.toString(), trace)));
        return GIVEN.of(List.copyOf(byId.values()), String.valueOf(JsonColumns.json(traces)));
    }

    /** False if it stopped early, because the payments that are replayed hold too much text. */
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
                    results.put(each, each.met(payment));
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
        var rows = database.statement(sql -> sql.resultQuery(OBSTACLES, TURNED_AWAY.of(submissions))
                .coerce(PAYMENT.MARKED, PAYMENT.ID)
                .fetch());
        for (int i = 0; i < rows.size(); i++) {
            Submission each = submissions.get(i);
            UUID holder = rows.get(i).value2();
            if (rows.get(i).value1()) {
                results.put(each, new Acceptance.KeyReused(each.id()));
            } else if (holder != null && !holder.equals(each.id().hash())) {
                results.put(each, new Acceptance.UniqueKeyTaken(new PaymentId(holder)));
            }
        }
    }

    private static List<Submission> without(
            List<Submission> submissions, IdentityHashMap<Submission, Acceptance> results) {
        return submissions.stream().filter(each -> !results.containsKey(each)).toList();
    }
}
