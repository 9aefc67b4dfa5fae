package dev.payonce.rivals.library;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.payments.Acceptance;
import dev.payonce.core.payments.Intake;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Submission;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.support.TransactionTemplate;

/** One commit: a statement for the payment and its event, and the library's own. It stores what the benchmarks send. */
record LibraryIntake(JdbcTemplate jdbc, TransactionTemplate transaction, Scheduling scheduling, Payments payments)
        implements Intake {
    private static final String INSERT = """
            with created as (
                insert into payment (
                    id, fingerprint, account_seq, api_key_seq, idempotency_key, amount, currency, payment_method,
                    bulk, manual)
                values (?, ?, ?, ?, ?, ?, ?, ?, false, false)
                on conflict (id) do nothing
                returning *),
            events as (
                insert into event select (payment_event(created.*, 'payment.created', (select transaction_number()))).* from created)
            select seq, updated_at from created
            """;

    private record Row(long seq, Instant at) {}

    @Override
    public Acceptance accept(Submission submission) {
        return requireNonNull(transaction.execute(_ -> insert(submission)))
                .orElseGet(() -> submission.against(
                        payments.find(submission.caller(), submission.id()).orElseThrow()));
    }

    private Optional<Acceptance> insert(Submission submission) {
        UUID id = submission.id().hash();
        long amount = submission.request().money().amount();
        String currency = submission.request().money().currency().getCurrencyCode();
        String method = submission.request().paymentMethod();
        List<Row> created = jdbc.query(
                INSERT,
                (row, _) -> new Row(row.getLong(1), row.getTimestamp(2).toInstant()),
                id,
                submission.fingerprint(),
                submission.caller().accountSeq(),
                submission.caller().keySeq(),
                submission.idempotencyKey(),
                amount,
                currency,
                method);
        created.forEach(row -> scheduling.schedule(new Job(row.seq(), id, amount, currency, method)));
        return created.stream().findFirst().map(row -> submission.created(row.seq(), row.at(), null));
    }
}
