package dev.payonce.core.payments;

import static dev.payonce.schema.generated.Tables.PAYMENT;
import static java.util.stream.Collectors.toMap;
import static org.jooq.impl.DSL.any;

import dev.payonce.core.accounts.Caller;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.tables.records.PaymentRecord;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jooq.DSLContext;

/** Reads payments by their keys. */
public record Payments(Database database) {
    private static final SqlFile<PaymentRecord> NEWER =
            SqlFile.load(Payments.class, "newer-payments.sql", PaymentRecord.class, Map.of("COLUMNS", PAYMENT));

    private static final ArrayColumns<Payment> SEEN =
            new ArrayColumns<Payment>().and("seq", Payment::seq).and("version", Payment::version);

    /** Empty also if the payment is another account's. */
    public Optional<Payment> find(Caller caller, PaymentId id) {
        return database.statement(sql -> sql.fetchOptional(PAYMENT, PAYMENT.ID.eq(id.hash())))
                .filter(row -> row.getAccountSeq() == caller.accountSeq())
                .map(Payment::of);
    }

    public Map<PaymentId, Payment> byId(Collection<PaymentId> ids) {
        if (ids.isEmpty()) {
            return Map.of();
        }
        UUID[] hashes = ids.stream().map(PaymentId::hash).toArray(UUID[]::new);
        return database.statement(sql -> sql.fetch(PAYMENT, PAYMENT.ID.eq(any(hashes)))).stream()
                .map(Payment::of)
                .collect(toMap(Payment::id, payment -> payment));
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
        return database
                .statement(sql -> sql.fetch(PAYMENT, PAYMENT.GATEWAY_REFERENCE.eq(any(intents.toArray(String[]::new)))))
                .stream()
                .collect(toMap(PaymentRecord::getGatewayReference, Payment::of));
    }

    /** Locks the payment's row until the transaction ends. It is the first lock that any writer takes. */
    public static PaymentRecord lock(DSLContext sql, long seq) {
        return sql.selectFrom(PAYMENT)
                .where(PAYMENT.SEQ.eq(seq))
                .forNoKeyUpdate()
                .fetchSingle();
    }
}
