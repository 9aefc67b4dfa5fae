package dev.payonce.core.restores;

import static dev.payonce.schema.generated.Tables.ACCOUNT;
import static dev.payonce.schema.generated.Tables.LOST_INTENT;
import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.core.Queries;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.store.PaymentRepairs;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.IntentStage;
import dev.payonce.schema.generated.enums.PaymentStatus;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;

/** Intents that the gateway has and the database has lost. Their payments adopt them, and so are not charged twice. */
public record LostIntents(Database database) {
    private static final int CHUNK = 500;

    /** An intent that carries a payment's id. */
    public record Lost(PaymentId id, String intent, long amount, String currency, IntentStage stage) {}

    private static final SqlFile<Void> REMEMBER = SqlFile.load(LostIntents.class, "remember.sql", Void.class);
    private static final ArrayColumns<Lost> COLUMNS = new ArrayColumns<Lost>()
            .and("id", each -> each.id().hash())
            .and("intent", Lost::intent)
            .and("amount", Lost::amount)
            .and("currency", Lost::currency)
            .and("stage", Lost::stage);

    /** An intent is offered once: to its payment, if that exists. */
    private static final Condition NOT_OFFERED =
            DSL.condition(LOST_INTENT.OFFERED).not();

    /** What the database knows of the payment whose id an intent carries. */
    public enum Owner {
        MISSING,
        /** It is unfinished and not marked, so it can adopt an intent. */
        UNMARKED,
        /** It has an outcome or a mark, and so has nothing to adopt. */
        SETTLED
    }

    /** The returned function answers for each of the ids. */
    public Function<PaymentId, Owner> owners(Collection<PaymentId> ids) {
        Field<Boolean> unmarked = DSL.field(PaymentRepairs.UNMARKED);
        Map<UUID, Boolean> found = database.statement(sql -> sql.select(PAYMENT.ID, unmarked)
                .from(PAYMENT)
                .where(PAYMENT.ID.eq(DSL.any(hashes(ids))))
                .fetchMap(PAYMENT.ID, unmarked));
        return id -> Optional.ofNullable(found.get(id.hash()))
                .map(open -> open ? Owner.UNMARKED : Owner.SETTLED)
                .orElse(Owner.MISSING);
    }

    /** From now on, a payment that is accepted with one of these ids adopts its intent at once. */
    public void remember(List<Lost> lost) {
        if (!lost.isEmpty()) {
            database.statement(REMEMBER.with(COLUMNS, lost)::execute);
        }
    }

    /** Those of the intents that were not kept, because their payment has another. */
    public List<Lost> surplus(List<Lost> remembered) {
        UUID[] ids = hashes(remembered.stream().map(Lost::id).toList());
        Set<String> kept = database.statement(sql -> sql.select(LOST_INTENT.INTENT)
                .from(LOST_INTENT)
                .where(LOST_INTENT.ID.eq(DSL.any(ids)))
                .union(DSL.select(PAYMENT.GATEWAY_REFERENCE).from(PAYMENT).where(PAYMENT.ID.eq(DSL.any(ids))))
                .fetchSet(LOST_INTENT.INTENT));
        return remembered.stream().filter(each -> !kept.contains(each.intent())).toList();
    }

    /** An accept that began before its intent was remembered has not seen it. This waits for such accepts. */
    public void awaitAccepts() {
        if (database.statement(sql -> sql.fetchExists(LOST_INTENT, NOT_OFFERED))) {
            database.transaction(sql -> sql.execute("lock table {0} in share mode", PAYMENT));
        }
    }

    /** Gives a chunk of the intents to the payments that exist, and marks those. Returns whether there may be more. */
    public boolean adoptSome() {
        var chunk =
                DSL.select(LOST_INTENT.ID).from(LOST_INTENT).where(NOT_OFFERED).orderBy(LOST_INTENT.ID);
        return mark(sql -> sql.update(LOST_INTENT)
                .set(LOST_INTENT.OFFERED, true)
                .where(LOST_INTENT.ID.eq(
                        DSL.any(DSL.array(chunk.limit(DSL.inline(CHUNK)).forUpdate()))))
                .returning()
                .fetchMap(LOST_INTENT.ID, LOST_INTENT.INTENT));
    }

    /** Marks a chunk of the payments that have an intent, since the mark of a confirm in flight may have been lost. */
    public boolean markSomeWithIntent() {
        Table<?> unmarked = Queries.lookup(
                PAYMENT,
                PAYMENT.ACCOUNT_SEQ.eq(ACCOUNT.SEQ),
                PAYMENT.STATUS.eq(DSL.inline(PaymentStatus.processing)),
                Queries.withoutIndex(PAYMENT.GATEWAY_REFERENCE.isNotNull().andNot(PAYMENT.MARKED)));
        return mark(sql -> sql.select(PAYMENT.ID, PAYMENT.GATEWAY_REFERENCE)
                .from(ACCOUNT, unmarked)
                .limit(DSL.inline(CHUNK))
                .fetchMap(PAYMENT.ID, PAYMENT.GATEWAY_REFERENCE));
    }

    private boolean mark(Function<DSLContext, Map<UUID, String>> chunk) {
        return database.transaction(sql -> {
            Map<UUID, String> intentsByPayment = chunk.apply(sql);
            PaymentRepairs.mark(sql, intentsByPayment);
            return !intentsByPayment.isEmpty();
        });
    }

    private static UUID[] hashes(Collection<PaymentId> ids) {
        return ids.stream().map(PaymentId::hash).toArray(UUID[]::new);
    }
}
