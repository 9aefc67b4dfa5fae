package dev.payonce.core.restores;

import static dev.payonce.schema.generated.Tables.LOST_INTENT;
import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.store.PaymentRepairs;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.IntentStage;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** The intents that may have been confirmed in commits which the database has lost. */
public final class LostIntents {
    private static final int CHUNK = 500;

    /** An intent that carries a payment's id. */
    public record Lost(PaymentId id, String intent, long amount, String currency, IntentStage stage) {}

    private static final ArrayColumns<Lost> LOST = new ArrayColumns<Lost>()
            .and("id", "uuid", each -> each.id().hash())
            .and("intent", "text", Lost::intent)
            .and("amount", "bigint", Lost::amount)
            .and("currency", "text", Lost::currency)
            .and("stage", "intent_stage", each -> each.stage().getLiteral());

    private static final String REMEMBER = """
            insert into lost_intent as kept (id, intent, amount, currency, stage)
            select distinct on (id) * from %s order by id, stage desc
            on conflict (id) do update
            set (intent, amount, currency, stage, offered) =
                (excluded.intent, excluded.amount, excluded.currency, excluded.stage, false)
            where excluded.stage > kept.stage
            """.formatted(LOST.unnest("lost"));

    private static final String ADOPT = """
            update lost_intent set offered = true
            where id = any(array(select id from lost_intent where not offered order by id limit %d for update))
            returning id, intent
            """.formatted(CHUNK);

    private static final String MARK_STORED = """
            select stored.* from account, lateral (
                select id, gateway_reference as intent from payment
                where account_seq = account.seq and status = 'processing'
                  and (not marked and gateway_reference is not null) is true offset 0) stored
            limit %d
            """.formatted(CHUNK);

    /** What the database knows of the payment whose id an intent carries. */
    public enum Owner {
        MISSING,
        /** It is unfinished, and records no confirm. */
        UNMARKED,
        /** It has an outcome or a mark, and so has nothing to adopt. */
        SETTLED
    }

    private final Database database;

    public LostIntents(Database database) {
        this.database = database;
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

    /**
     * From now on, a payment that is accepted with one of these ids takes its intent at once. Of several for one payment,
     * the first of the highest stage is kept.
     */
    public void remember(List<Lost> lost) {
        if (!lost.isEmpty()) {
            database.statement(sql -> sql.execute(REMEMBER, LOST.of(lost)));
        }
    }

    /** Those that were remembered and lost out to another intent of their payment. */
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
        if (database.statement(sql -> sql.fetchExists(LOST_INTENT, DSL.condition("not offered")))) {
            database.transaction(sql -> sql.execute("lock table payment in share mode"));
        }
    }

    /** Gives a chunk of the intents to the payments that exist, as marked. Returns whether there may be more. */
    public boolean adoptSome() {
        return markSome(ADOPT);
    }

    /** Marks a chunk of the payments that have an intent, since the mark of a confirm on its way may be lost. */
    public boolean markSomeWithIntent() {
        return markSome(MARK_STORED);
    }

    private boolean markSome(String statement) {
        return database.transaction(sql -> {
            Map<UUID, String> found = sql.resultQuery(statement)
                    .coerce(LOST_INTENT.ID, LOST_INTENT.INTENT)
                    .fetchMap(LOST_INTENT.ID, LOST_INTENT.INTENT);
            PaymentRepairs.mark(sql, found);
            return !found.isEmpty();
        });
    }

    private static UUID[] hashes(Collection<PaymentId> ids) {
        return ids.stream().map(PaymentId::hash).toArray(UUID[]::new);
    }
}
