package dev.payonce.core.search;

import dev.payonce.core.Ids;
import dev.payonce.core.events.EventId;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/** Finds the payments behind a name that belongs to one payment, or to one in each account. */
final class NameLookup {
    private static final String NAMED = """
            with given as materialized (select {0}::text as name, {1}::uuid as hash),
            account as materialized (select seq, id from account where {2}),
            ids as materialized (
                select hash from given
                union all
                select %s from given, account, unnest('{payment,refund}'::text[]) kind)
            select seq from payment where id = any(array(table ids))
            union select payment_seq from refund where id = any(array(table ids))
            union select seq from payment where gateway_reference = (select name from given) collate "C"
            union select payment_seq from refund where gateway_reference = (select name from given) collate "C"
            union select holder.seq from given, account, lateral (
                select seq from payment
                where account_seq = account.seq and unique_key = given.name collate "C"
                    and status not in ('failed', 'canceled') offset 0) holder
            """.formatted(
                    // The id that each account would get for this idempotency key, as Hashes computes it.
                    """
            encode(substr(sha256(convert_to(account.id, 'UTF8') || decode('00', 'hex') || convert_to(kind, 'UTF8')
                || decode('00', 'hex') || convert_to(given.name, 'UTF8')), 1, 16), 'hex')::uuid""");

    private NameLookup() {}

    /** The seqs for an id of ours or of the gateway's, an idempotency key, or a {@code unique_key} that is held. */
    static List<Long> find(DSLContext sql, Condition accounts, String name) {
        Optional<UUID> hash = Ids.parse("pay_", name)
                .or(() -> Ids.parse("re_", name))
                .or(() -> EventId.parse(name).map(EventId::subject));
        return sql.fetch(NAMED, DSL.val(name), DSL.val(hash.map(UUID::toString).orElse(null), String.class), accounts)
                .getValues(0, Long.class);
    }
}
