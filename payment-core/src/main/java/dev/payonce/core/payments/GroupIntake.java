package dev.payonce.core.payments;

import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.outbox.Priority;
import dev.payonce.outbox.db.Columns;
import dev.payonce.outbox.db.Database;
import dev.payonce.outbox.db.GroupCommit;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/** Accepts concurrent payments in one statement and one commit. */
public final class GroupIntake implements Intake, AutoCloseable {
    /** Two full groups. A client behind more than that is better off being told to come back. */
    private static final int MAX_QUEUED = 512;

    // Rows go in by id, so two APIs that hold the same keys wait for each other in one order and cannot deadlock.
    private static final String INSERT = """
            with created as (
              insert into payment (id, fingerprint, account_seq, api_key_seq, amount, bulk, currency, idempotency_key,
                                   payment_method, customer, description, reference, batch, metadata)
              select * from unnest(?::uuid[], ?::uuid[], ?::int[], ?::int[], ?::int[], ?::boolean[], ?::text[],
                                   ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::text[], ?::json[])
              order by 1
              on conflict (id) do nothing
              returning id, seq, created_at, version, status, bulk),
            announced as (
              insert into event (payment_seq, occurred_at, version, status)
              select seq, created_at, version, status from created),
            scheduled as (
              insert into outbox (subject, priority)
              select seq, case when bulk then %d else %d end from created)
            select id, seq, created_at from created
            """.formatted(Priority.BULK.rank(), Priority.INTERACTIVE.rank());

    private final Database database;
    private final Payments payments;
    private final GroupCommit<Submission, Acceptance> group;

    public GroupIntake(Database database, Payments payments, MeterRegistry meters) {
        this.database = database;
        this.payments = payments;
        this.group = new GroupCommit<>("accept", MAX_QUEUED, meters, (submissions, _) -> acceptAll(submissions));
    }

    @Override
    public Acceptance accept(Submission submission) {
        return group.submit(submission).orElseThrow();
    }

    private List<Optional<Acceptance>> acceptAll(List<Submission> submissions) {
        Map<UUID, Submission> firstOfEachKey = new HashMap<>();
        submissions.forEach(each -> firstOfEachKey.putIfAbsent(each.id().hash(), each));
        IdentityHashMap<Submission, Acceptance> created = insert(firstOfEachKey);

        // A second statement, because the insert cannot see a twin whose commit it waited for.
        Map<PaymentId, Payment> existing = payments.byId(submissions.stream()
                .filter(each -> !created.containsKey(each))
                .map(Submission::id)
                .toList());
        return submissions.stream()
                .map(each -> Optional.ofNullable(created.get(each))
                        .or(() -> Optional.ofNullable(existing.get(each.id())).map(each::met)))
                .toList();
    }

    private IdentityHashMap<Submission, Acceptance> insert(Map<UUID, Submission> byId) {
        Columns<Submission> columns = new Columns<>(List.copyOf(byId.values()));
        var rows = database.statement(sql -> sql.resultQuery(
                        INSERT,
                        columns.of(each -> each.id().hash()),
                        columns.of(Submission::fingerprint),
                        columns.of(each -> each.caller().accountSeq()),
                        columns.of(each -> each.caller().keySeq()),
                        columns.of(each -> each.request().money().amount()),
                        columns.of(each -> each.request().bulk()),
                        columns.of(each -> each.request().money().currency()),
                        columns.of(Submission::idempotencyKey),
                        columns.of(each -> each.request().paymentMethod()),
                        columns.of(each -> each.request().customer()),
                        columns.of(each -> each.request().description()),
                        columns.of(each -> each.request().reference()),
                        columns.of(each -> each.request().batch()),
                        columns.of(each -> each.request().storedMetadata()))
                .coerce(PAYMENT.ID, PAYMENT.SEQ, PAYMENT.CREATED_AT)
                .fetch());
        IdentityHashMap<Submission, Acceptance> created = new IdentityHashMap<>();
        for (var row : rows) {
            Submission submission = Objects.requireNonNull(byId.get(row.value1()));
            created.put(submission, submission.created(row.value2(), row.value3()));
        }
        return created;
    }

    @Override
    public void close() {
        group.close();
    }
}
