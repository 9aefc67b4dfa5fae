package dev.payonce.core.restores;

import static dev.payonce.schema.generated.Tables.LANE;

import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.LaneName;
import java.util.Optional;
import org.jooq.impl.DSL;

/** The intent by which a worker tells whether its key belongs to the gateway account that this database has used. */
public record KnownIntents(Database database) {
    // Only the head of each run of the index is read, since a backlog of any length has no intents.
    private static final String NEWEST = """
            select gateway_reference
            from account, unnest('{processing,unknown,authorized,succeeded,failed}'::payment_status[]) wanted, lateral (
                select gateway_reference, created_at, seq as number from payment
                where account_seq = account.seq and status = wanted
                  and created_at > coalesce((select key_accepted_at from lane where name = 'payments'), '-infinity')
                order by created_at desc limit 10) head
            where gateway_reference is not null
            order by head.created_at desc, number desc limit 1
            """;

    public Optional<String> newest() {
        return database.statement(sql -> sql.fetchOptional(NEWEST)).map(row -> row.get(0, String.class));
    }

    /** From now on, a key need not see the intents of the payments so far. */
    public void acceptKey() {
        database.statement(sql -> sql.update(LANE)
                .set(LANE.KEY_ACCEPTED_AT, DSL.currentInstant())
                .where(LANE.NAME.eq(LaneName.payments))
                .execute());
    }
}
