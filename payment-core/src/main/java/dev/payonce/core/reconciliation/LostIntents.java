package dev.payonce.core.reconciliation;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.core.payments.PaymentId;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.db.Columns;
import dev.payonce.outbox.db.Database;
import dev.payonce.schema.generated.enums.OutboxKind;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The intents that were confirmed in commits which the database has lost. */
public final class LostIntents {
    private static final int CHUNK = 500;

    /** If a payment has several, the one that took money is kept. */
    public record Lost(PaymentId id, String intent, long amount, String currency, boolean tookMoney) {}

    private static final Columns<Lost> LOST = new Columns<Lost>()
            .and("id", "uuid", each -> each.id().hash())
            .and("intent", "text", Lost::intent)
            .and("amount", "bigint", Lost::amount)
            .and("currency", "text", Lost::currency)
            .and("took_money", "boolean", Lost::tookMoney);

    private static final String REMEMBER = """
            with found as (select distinct on (id) * from %s order by id, took_money desc)
            insert into lost_intent select id, intent, amount, currency from found
            on conflict (id) do update set (intent, amount, currency) = (excluded.intent, excluded.amount, excluded.currency)
            where (select took_money from found where id = excluded.id)
            """.formatted(LOST.unnest("lost"));

    private static final String ADOPT = """
            with chunk as materialized (select id, intent from lost_intent where id > ?::uuid order by id limit %d),
            adopted as (
                update payment set version = version + 1, updated_at = now(), status = 'processing', marked = true,
                    gateway_reference = (select intent from chunk where chunk.id = payment.id)
                where id = any(array(select id from chunk))
                  and (not marked and status in ('pending', 'processing')) is true
                  and (gateway_reference <> (select intent from chunk where chunk.id = payment.id)) is not true
                returning seq, account_seq),
            woken as (%s)
            select id from chunk order by id desc limit 1
            """.formatted(CHUNK, Outbox.wake(OutboxKind.payment, "table adopted"));

    private final Database database;

    public LostIntents(Database database) {
        this.database = database;
    }

    /** From now on, a payment that is accepted with one of these ids takes its intent at once. */
    public void remember(List<Lost> lost) {
        if (!lost.isEmpty()) {
            database.statement(sql -> sql.execute(REMEMBER, LOST.of(lost)));
        }
    }

    /**
     * Gives a chunk of the intents to the payments that already exist. Returns the next bookmark, or null after the last
     * chunk.
     */
    public @Nullable String adoptSome(@Nullable String bookmark) {
        if (bookmark == null) {
            // An accept that began before its intent was remembered has not seen it. This waits for such accepts.
            database.transaction(sql -> sql.execute("lock table payment in share mode"));
        }
        return database.statement(sql ->
                        sql.fetchOptional(ADOPT, requireNonNullElse(bookmark, new UUID(0, 0).toString())))
                .map(row -> row.get(0, String.class))
                .orElse(null);
    }
}
