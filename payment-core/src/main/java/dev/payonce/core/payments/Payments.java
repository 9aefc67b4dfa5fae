package dev.payonce.core.payments;

import static dev.payonce.schema.generated.Tables.HEARTBEAT;
import static dev.payonce.schema.generated.Tables.LOST_INTENT;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static dev.payonce.schema.generated.Tables.REFUND;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;
import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.select;

import dev.payonce.core.accounts.Caller;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.Routines;
import dev.payonce.schema.generated.tables.records.PaymentRecord;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jooq.DSLContext;
import org.jooq.JSON;

/** Reads payments by their keys, and tells which ids and intents the database knows. */
public record Payments(Database database) {
    private static final SqlFile<PaymentRecord> NEWER =
            SqlFile.load(Payments.class, "newer-payments.sql", PaymentRecord.class, Map.of("COLUMNS", PAYMENT));
    private static final SqlFile<String> NEWEST_INTENT = SqlFile.load(
            Payments.class,
            "newest-intent.sql",
            String.class,
            Map.of("WITH_INTENT", Status.where(status -> status != Status.PENDING && status != Status.CANCELED)));

    private static final ArrayColumns<Payment> SEEN =
            new ArrayColumns<Payment>().and("seq", Payment::seq).and("version", Payment::version);

    /** Empty also if the payment is another account's. */
    public Optional<Payment> find(Caller caller, PaymentId id) {
        return database.statement(sql -> sql.fetchOptional(PAYMENT, PAYMENT.ID.eq(id.hash())))
                .filter(row -> row.getAccountSeq() == caller.accountSeq())
                .map(Payment::of);
    }

    public Map<PaymentId, Payment> byId(Collection<PaymentId> ids) {
        UUID[] hashes = ids.stream().map(PaymentId::hash).toArray(UUID[]::new);
        return database.statement(sql -> sql.fetch(PAYMENT, PAYMENT.ID.eq(any(hashes)))).stream()
                .map(Payment::of)
                .collect(toMap(Payment::id, payment -> payment));
    }

    /** JSON's null if it has none, as after an erasure. */
    public JSON gatewayOptions(long seq) {
        return requireNonNullElse(
                database.statement(sql -> sql.fetchValue(PAYMENT.GATEWAY_OPTIONS, PAYMENT.SEQ.eq(seq))),
                JSON.json("null"));
    }

    /** The current version of each one that has changed. */
    public Map<PaymentId, Payment> newerThan(List<Payment> seen) {
        return database.statement(NEWER.with(SEEN, seen)::fetch).stream()
                .map(Payment::of)
                .collect(toMap(Payment::id, payment -> payment, (same, _) -> same));
    }

    public Optional<Payment> bySeq(long seq) {
        return database.statement(sql -> sql.fetchOptional(PAYMENT, PAYMENT.SEQ.eq(seq)))
                .map(Payment::of);
    }

    /** By the gateway's id of the intent that each has stored. */
    public Map<String, Payment> byIntent(Collection<String> intents) {
        String[] wanted = intents.toArray(String[]::new);
        return database.statement(sql -> sql.fetch(PAYMENT, PAYMENT.GATEWAY_REFERENCE.eq(any(wanted)))).stream()
                .collect(toMap(PaymentRecord::getGatewayReference, Payment::of));
    }

    /** It leaves out the payments from before an operator last accepted another key for the gateway. */
    public Optional<String> newestIntent() {
        return database.statement(NEWEST_INTENT.call()::fetch).stream().findFirst();
    }

    /**
     * Whether every id that was given out before the last migration is known. A backup from before it may lack some, until
     * a worker's first check has found their intents.
     */
    public boolean knowsAllIdsFromBeforeMigration() {
        return database.statement(
                sql -> sql.fetchExists(HEARTBEAT, HEARTBEAT.LOCATION.isNotNull().or(Routines.isChecked())));
    }

    /** Those of the ids that are in use: by a payment, a refund, or the intent of a payment that a restore has lost. */
    public Set<UUID> usedIds(Collection<UUID> ids) {
        UUID[] wanted = ids.toArray(UUID[]::new);
        return database.statement(sql -> sql.select(PAYMENT.ID)
                .from(PAYMENT)
                .where(PAYMENT.ID.eq(any(wanted)))
                .unionAll(select(REFUND.ID).from(REFUND).where(REFUND.ID.eq(any(wanted))))
                .unionAll(select(LOST_INTENT.ID).from(LOST_INTENT).where(LOST_INTENT.ID.eq(any(wanted))))
                .fetchSet(PAYMENT.ID));
    }

    /** Locks the payment's row until the transaction ends. It is the first lock that any writer takes. */
    public static PaymentRecord lock(DSLContext sql, long seq) {
        return sql.selectFrom(PAYMENT)
                .where(PAYMENT.SEQ.eq(seq))
                .forNoKeyUpdate()
                .fetchSingle();
    }
}
