package dev.payonce.core.refunds;

import static dev.payonce.schema.generated.Tables.REFUND;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.payonce.core.Found;
import dev.payonce.core.Hashes;
import dev.payonce.core.Position;
import dev.payonce.core.Stored;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.events.Announce;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Refusal;
import dev.payonce.outbox.Priority;
import dev.payonce.outbox.db.Database;
import dev.payonce.outbox.telemetry.Traces;
import dev.payonce.schema.generated.enums.PaymentStatus;
import dev.payonce.schema.generated.tables.records.PaymentRecord;
import dev.payonce.schema.generated.tables.records.RefundRecord;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Accepts and reads refunds. */
public final class Refunds {
    /** Every attempt at a refund lists all of its payment's. */
    public static final int MAX_PER_PAYMENT = 1000;

    // A refund found at the gateway is booked apart. It has happened, whatever was reserved here at the time.
    private static final String INSERT = """
            with created as (
                insert into refund (
                    id, amount, reason, api_key_seq, idempotency_key, fingerprint, gateway_reference, status,
                    payment_seq, payment_id, account_seq, currency)
                select ?::uuid, ?::int, ?::text, ?::int, ?::text, ?::uuid, ?::text, ?::payment_status,
                    seq, id, account_seq, currency
                from payment where seq = ?
                on conflict do nothing
                returning *),
            reserved as (
                update payment set version = version + 1, updated_at = now(),
                    amount_reserved = amount_reserved + (select coalesce(sum(amount), 0) from created where idempotency_key is not null),
                    amount_outside = amount_outside + (select coalesce(sum(amount), 0) from created where idempotency_key is null)
                where seq = (select payment_seq from created)),
            announced as (%s),
            scheduled as (
                insert into outbox (id, kind, flow, priority, trace)
                select seq, 'refund', account_seq, case when idempotency_key is null then %d else %d end, ?::text from created)
            select %s from created refund
            """.formatted(
                    Announce.refunds("created", "'refund.created'"),
                    Priority.LOOK.rank(),
                    Priority.INTERACTIVE.rank(),
                    Stored.columns(REFUND));

    /** With no amount, it asks for all that is left. */
    public record Request(
            Caller caller,
            String idempotencyKey,
            @Nullable Integer amount,
            @Nullable String reason) {
        UUID fingerprint(PaymentId payment) {
            return Hashes.of(List.of(payment.toString(), String.valueOf(amount), reason == null ? "" : "=" + reason));
        }
    }

    public record Accepted(Refund refund, boolean replayed) {}

    private final Database database;

    public Refunds(Database database) {
        this.database = database;
    }

    /** Reserves the amount under the payment's row lock, so concurrent refunds see what the others have left. */
    public Accepted accept(Payment payment, Request request) {
        RefundId id = RefundId.of(request.caller(), request.idempotencyKey());
        return database.transaction(sql -> {
            PaymentRecord locked = Payments.lock(sql, payment.seq());
            Supplier<Optional<Accepted>> replay = () ->
                    sql.fetchOptional(REFUND, REFUND.ID.eq(id.hash())).map(known -> replay(known, payment, request));
            // The second look finds a twin that was sent to another payment at the same moment.
            return replay.get()
                    .or(() -> reserve(sql, locked, id, request).map(refund -> new Accepted(refund, false)))
                    .or(replay)
                    .orElseThrow();
        });
    }

    /** Books a refund that the gateway has and we do not. Its own outbox row then follows it to its outcome. */
    static boolean adopt(DSLContext sql, long paymentSeq, RefundId id, GatewayRefund found) {
        return insert(
                        sql,
                        id.hash(),
                        found.amount(),
                        found.reason(),
                        null,
                        null,
                        null,
                        found.id(),
                        "processing",
                        paymentSeq)
                .isPresent();
    }

    private static Optional<Refund> reserve(DSLContext sql, PaymentRecord payment, RefundId id, Request request) {
        if (payment.getStatus() != PaymentStatus.succeeded) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "Only a payment that has succeeded can be refunded, and this one is " + payment.getStatus() + ".");
        }
        if (payment.getAmountRefundable() == 0) {
            throw new Refusal(Refusal.Kind.AMOUNT, "cannot be refunded, since nothing is left");
        }
        int amount = requireNonNullElse(request.amount(), payment.getAmountRefundable());
        Refusal.checkPart(amount, payment.getCurrency(), payment.getAmountRefundable(), "what is left to refund");
        // Every refund raises its payment's version, so most payments need no count.
        if (payment.getVersion() > MAX_PER_PAYMENT
                && sql.fetchCount(REFUND, REFUND.PAYMENT_SEQ.eq(payment.getSeq())) >= MAX_PER_PAYMENT) {
            throw new Refusal(Refusal.Kind.CONFLICT, "A payment takes at most " + MAX_PER_PAYMENT + " refunds.");
        }
        return insert(
                sql,
                id.hash(),
                amount,
                request.reason(),
                request.caller().keySeq(),
                request.idempotencyKey(),
                request.fingerprint(new PaymentId(payment.getId())),
                null,
                "pending",
                payment.getSeq());
    }

    private static Optional<Refund> insert(DSLContext sql, @Nullable Object... values) {
        @Nullable Object[] withTrace = Arrays.copyOf(values, values.length + 1);
        withTrace[values.length] = Traces.current();
        return sql.resultQuery(INSERT, withTrace).coerce(REFUND).fetchOptional().map(Refund::of);
    }

    /** One that a restore lost and that was found again at the gateway has no fingerprint. */
    private static Accepted replay(RefundRecord known, Payment payment, Request request) {
        boolean same = known.getFingerprint() == null
                ? known.getPaymentSeq() == payment.seq()
                        && (request.amount() == null || request.amount().equals(known.getAmount()))
                : known.getFingerprint().equals(request.fingerprint(payment.id()));
        if (!same) {
            throw new Refusal(Refusal.Kind.KEY_REUSED, new RefundId(known.getId()).toString());
        }
        return new Accepted(Refund.of(known), true);
    }

    /** Empty also if the refund is another account's. */
    public Optional<Refund> find(Caller caller, RefundId id) {
        return database.statement(sql -> sql.fetchOptional(REFUND, REFUND.ID.eq(id.hash())))
                .filter(row -> row.getAccountSeq() == caller.accountSeq())
                .map(Refund::of);
    }

    public Optional<Refund> bySeq(long seq) {
        return database.statement(sql -> sql.fetchOptional(REFUND, REFUND.SEQ.eq(seq)))
                .map(Refund::of);
    }

    public Map<RefundId, Refund> byId(Collection<RefundId> ids) {
        UUID[] hashes = ids.stream().map(RefundId::hash).toArray(UUID[]::new);
        return where(REFUND.ID.eq(DSL.any(hashes))).collect(toMap(Refund::id, refund -> refund));
    }

    /** By the gateway's id of the refund. */
    public Map<String, Refund> byReference(Collection<String> references) {
        return where(REFUND.GATEWAY_REFERENCE.eq(DSL.any(references.toArray(String[]::new))))
                .collect(toMap(refund -> requireNonNull(refund.gatewayReference()), refund -> refund));
    }

    /** Newest first: a payment's refunds, or else the account's. */
    public Found<Refund> list(Caller caller, @Nullable Payment payment, @Nullable Position after, int limit) {
        return Found.of(
                database.statement(sql -> sql.selectFrom(REFUND)
                        .where(
                                payment == null
                                        ? REFUND.ACCOUNT_SEQ.eq(caller.accountSeq())
                                        : REFUND.PAYMENT_SEQ.eq(payment.seq()))
                        .and(after == null ? DSL.noCondition() : after.isAfter(REFUND.CREATED_AT, REFUND.SEQ))
                        .orderBy(REFUND.CREATED_AT.desc(), REFUND.SEQ.desc())
                        .limit(DSL.inline(limit + 1))
                        .fetch(Refund::of)),
                limit);
    }

    private Stream<Refund> where(Condition condition) {
        return database.statement(sql -> sql.fetch(REFUND, condition)).stream().map(Refund::of);
    }
}
