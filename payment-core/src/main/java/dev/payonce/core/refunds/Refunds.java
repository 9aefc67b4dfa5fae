package dev.payonce.core.refunds;

import static dev.payonce.schema.generated.Tables.REFUND;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.payonce.core.ListPosition;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Refusal;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.ReadReplica;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.tables.records.RefundRecord;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Reads refunds, and has one sent again. The writes of an attempt are in {@link RefundStore}. */
public record Refunds(Database database) {
    private static final SqlFile<RefundRecord> NEWER =
            SqlFile.load(Refunds.class, "newer-refunds.sql", RefundRecord.class, Map.of("COLUMNS", REFUND));
    private static final SqlFile<Long> RESEND =
            SqlFile.load(Refunds.class, "resend.sql", Long.class, Outbox.SQL_CONSTANTS);
    private static final ArrayColumns<Refund> SEEN =
            new ArrayColumns<Refund>().and("seq", Refund::seq).and("version", Refund::version);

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

    /** The current version of each one that has changed. */
    public Map<RefundId, Refund> newerThan(List<Refund> seen) {
        return database.statement(NEWER.with(SEEN, seen)::fetch).stream()
                .map(Refund::of)
                .collect(toMap(Refund::id, refund -> refund, (same, _) -> same));
    }

    /** By the gateway's id of the refund. */
    public Map<String, Refund> byReference(Collection<String> references) {
        return where(REFUND.GATEWAY_REFERENCE.eq(DSL.any(references.toArray(String[]::new))))
                .collect(toMap(refund -> requireNonNull(refund.gatewayReference()), refund -> refund));
    }

    /** Newest first, as the replica has them. */
    public ResultPage<Refund> ofAccount(ReadReplica replica, Caller caller, @Nullable ListPosition after, int limit) {
        return list(replica, REFUND.ACCOUNT_SEQ.eq(caller.accountSeq()), after, limit);
    }

    /** Newest first, and up to date, because a client decides from these whether to ask for another. */
    public ResultPage<Refund> ofPayment(Payment payment, @Nullable ListPosition after, int limit) {
        return list(ReadReplica.primaryOnly(database), REFUND.PAYMENT_SEQ.eq(payment.seq()), after, limit);
    }

    /**
     * Sends a refund under a new key, on an operator's word that the gateway will never complete its earlier send. The
     * worker still lists first, and sends nothing if the refund has appeared meanwhile.
     */
    public void resend(Refund refund) {
        if (database.statement(RESEND.with("seq", refund.seq())::fetch).isEmpty()) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "Only a refund that waits for a person can be sent again, and this one does not. It is "
                            + refund.status() + ".");
        }
    }

    private static ResultPage<Refund> list(
            ReadReplica source, Condition which, @Nullable ListPosition after, int limit) {
        return source.statement(sql -> ResultPage.fetch(
                sql.selectFrom(REFUND)
                        .where(which)
                        .and(after == null ? DSL.noCondition() : after.isAfter(REFUND.CREATED_AT, REFUND.SEQ))
                        .orderBy(REFUND.CREATED_AT.desc(), REFUND.SEQ.desc()),
                limit,
                Refund::of));
    }

    private Stream<Refund> where(Condition condition) {
        return database.statement(sql -> sql.fetch(REFUND, condition)).stream().map(Refund::of);
    }
}
