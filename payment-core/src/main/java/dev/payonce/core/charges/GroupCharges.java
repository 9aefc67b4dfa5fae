package dev.payonce.core.charges;

import static dev.payonce.schema.generated.Tables.OUTBOX;
import static java.util.stream.Collectors.toSet;

import dev.payonce.core.payments.Failure;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.db.Columns;
import dev.payonce.outbox.db.Database;
import dev.payonce.outbox.db.GroupCommit;
import dev.payonce.outbox.db.GroupCommit.RowLocks;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Claims a whole receive in one statement, and lets concurrent marks and settlements share another. */
public final class GroupCharges implements Charges, AutoCloseable {
    private static final String CLAIM = """
            with claimed as (%s)
            select claimed.*, payment.*
            from claimed left join lateral (
              select id, amount, currency, payment_method, customer, bulk,
                     status, create_round, gateway_reference, marked, failure
              from payment where seq = claimed.subject limit 1) payment on true
            """.formatted(Outbox.CLAIM);

    // "held" is the fence, and every write depends on it. It locks the payment, then the outbox row, and judges the
    // locked versions, which are the newest. It checks the payment too, because a claim's snapshot can miss the last
    // write of the worker before it. The writes use arrays of keys and no join, because a join that is
    // planned while its table is small scans the table.
    private static final String WRITE = """
            with held as materialized (
              select change.*
              from unnest(?::bigint[], ?::int[], ?::bigint[], ?::payment_status[], ?::boolean[],
                          ?::payment_status[], ?::int[], ?::text[], ?::boolean[], ?::json[],
                          ?::boolean[], ?::boolean[], ?::boolean[], ?::interval[], ?::text[], ?::smallint[])
                  change(lease, attempt, seq, was_status, was_marked,
                         status, create_round, intent, marked, failure,
                         alters, has_event, finishes, retry_after, retry_reason, priority),
                lateral (select seq, status, marked, gateway_reference from payment
                         where seq = change.seq for no key update %1$s) payment,
                lateral (select attempt from outbox
                         where id = change.lease and subject = payment.seq for update %1$s) work
              where work.attempt = change.attempt
                and payment.status = change.was_status and payment.marked = change.was_marked
                and (payment.gateway_reference is null or payment.gateway_reference = change.intent)),
            altered as (
              update payment
              set version = version + 1, updated_at = now(),
                  (status, create_round, gateway_reference, marked, failure, succeeded_at) =
                    (select status, create_round, intent, marked, failure, case when status = 'succeeded' then now() end
                     from held where held.seq = payment.seq)
              where seq = any(array(select seq from held where alters))
              returning seq, version, status),
            announced as (
              insert into event (payment_seq, occurred_at, version, status)
              select seq, now(), version, status from altered
              where seq = any(array(select seq from held where has_event))),
            finished as (
              delete from outbox where id = any(array(select lease from held where finishes))),
            retried as (
              update outbox
              set state = 'waiting', (due_at, last_error, priority) =
                    (select now() + retry_after, retry_reason, priority from held where lease = outbox.id)
              where id = any(array(select lease from held where retry_after is not null)))
            select lease, attempt from held
            """;
    private static final String WRITE_OR_SKIP = WRITE.formatted("skip locked");
    private static final String WRITE_OR_WAIT = WRITE.formatted("");

    private final Database database;
    private final GroupCommit<Change, Lease> group;

    /** @param slots the most attempts that run at once, each with one write at a time */
    public GroupCharges(Database database, int slots, MeterRegistry meters) {
        this.database = database;
        this.group = new GroupCommit<>("charge", slots, meters, this::writeAll);
    }

    @Override
    public List<Claim> claim(List<Long> outboxIds) {
        return database.statement(sql -> sql.resultQuery(CLAIM, (Object) outboxIds.toArray(Long[]::new))
                .coerce(Claim.COLUMNS)
                .fetch(Claim::new));
    }

    @Override
    public boolean writeIfHeld(Change change) {
        return group.submit(change).isPresent();
    }

    private List<Optional<Lease>> writeAll(List<Change> changes, RowLocks locks) {
        Columns<Change> columns = new Columns<>(changes);
        Set<Lease> written = database
                .statement(sql -> sql.resultQuery(
                                locks == RowLocks.SKIP ? WRITE_OR_SKIP : WRITE_OR_WAIT,
                                columns.of(each -> each.claim().lease().id()),
                                columns.of(each -> each.claim().lease().attempt()),
                                columns.of(each -> each.claim().paymentSeq()),
                                columns.of(each -> each.before().status()),
                                columns.of(each -> each.before().marked()),
                                columns.of(each -> each.after().status()),
                                columns.of(each -> each.after().createRound()),
                                columns.of(each -> each.after().intent()),
                                columns.of(each -> each.after().marked()),
                                columns.of(each -> Failure.stored(each.after().failure())),
                                columns.of(Change::altersPayment),
                                columns.of(Change::hasEvent),
                                columns.of(each -> each.after().status().isFinal()),
                                columns.of(each -> each.retry() == null
                                        ? null
                                        : each.retry().after()),
                                columns.of(each -> each.retry() == null
                                        ? null
                                        : each.retry().reason()),
                                columns.of(each -> each.priority().rank()))
                        .coerce(OUTBOX.ID, OUTBOX.ATTEMPT)
                        .fetch())
                .stream()
                .map(row -> new Lease(row.value1(), row.value2()))
                .collect(toSet());
        return changes.stream()
                .map(each -> Optional.of(each.claim().lease()).filter(written::contains))
                .toList();
    }

    @Override
    public void close() {
        group.close();
    }
}
