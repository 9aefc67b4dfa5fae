package dev.payonce.core.charges;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.events.Announce;
import dev.payonce.outbox.FencedWrites;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Optional;

/** Claims a whole receive in one statement, and lets concurrent marks and settlements share another. */
public final class GroupedChargeStore implements ChargeStore, AutoCloseable {
    private static final ArrayColumns<ChargeUpdate> CHANGES = FencedWrites.<ChargeUpdate>columns()
            .and("was_status", "payment_status", each -> each.before().status())
            .and("was_marked", "boolean", each -> each.before().confirmMayHaveBeenSent())
            .and("was_requested", "payment_action", each -> each.before().requested())
            .and("was_failing", "boolean", each -> each.before().failure() != null)
            .and("status", "payment_status", each -> each.after().status())
            .and("create_round", "int", each -> each.after().createRound())
            .and("intent", "text", each -> each.after().intent())
            .and("marked", "boolean", each -> each.after().confirmMayHaveBeenSent())
            .and("requested", "payment_action", each -> each.after().requested())
            .and("failure", "json", each -> JsonColumns.json(each.after().failure()))
            .and("captured", "bigint", each -> each.after().captured())
            .and("moves", "boolean", ChargeUpdate::movesMoney)
            .and("denies_charge", "boolean", ChargeUpdate::deniesCharge)
            .and("alters", "boolean", ChargeUpdate::altersPayment)
            .and("has_event", "boolean", ChargeUpdate::hasEvent);

    // It judges the locked versions, which are the newest. It checks the payment as well as the lease, because a
    // claim's snapshot can miss the last write before it.
    private static final String JUDGE = """
            select change.*,
                case when moves then %s
                     when denies_charge and not (select is_checked()) then 'paused'
                     when change.status = 'authorized' and alters and change.failure is null and change.requested is null
                          and %s then 'batch_canceled'
                     else 'granted' end as verdict
            from $changes,
                lateral (select seq, status, marked, requested, failure is not null as failing, gateway_reference, bulk,
                                account_seq, batch, created_at, scheduled_at, expires_at
                         from payment where seq = change.id for no key update $wait) payment,
                lateral (select lease from outbox where id = payment.seq for update $wait) work
            where work.lease = change.lease
              and (payment.status, payment.marked, payment.failing) = (was_status, was_marked, was_failing)
              and payment.requested is not distinct from was_requested
              and (payment.gateway_reference is null or payment.gateway_reference = change.intent)
            """.formatted(SendPermission.OF_PAYMENT, SendPermission.BATCH_IS_CANCELED);

    private static final String WRITES = """
            altered as (
                update payment set version = version + 1, updated_at = now(),
                    (status, create_round, gateway_reference, marked, requested, failure, amount_captured, succeeded_at) =
                    (select status, create_round, intent, marked, requested, failure, captured,
                            case when status = 'succeeded' then now() end
                     from held where held.id = payment.seq)
                where seq = any(array(select id from held where alters))
                returning %s),
            announced as (%s)
            """.formatted(
            Announce.PAYMENT_COLUMNS,
            Announce.payments(
                    "altered where seq = any(array(select id from held where has_event))", "'payment.' || status"));

    private final Database database;
    private final FencedWrites<ChargeUpdate> writes;

    public GroupedChargeStore(Database database, int slots, MeterRegistry meters) {
        this.database = database;
        this.writes =
                new FencedWrites<>(database, new FencedWrites.Sql<>("charge", CHANGES, JUDGE, WRITES), slots, meters);
    }

    @Override
    public List<Claim> claim(List<Long> outboxIds) {
        return database.statement(sql -> Claim.all(sql, outboxIds));
    }

    @Override
    public Optional<SendPermission> writeIfLeased(ChargeUpdate change) {
        return writes.submit(change).map(SendPermission::of);
    }

    @Override
    public void close() {
        writes.close();
    }
}
