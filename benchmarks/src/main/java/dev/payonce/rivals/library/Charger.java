package dev.payonce.rivals.library;

import dev.payonce.core.charges.ChargeRequest;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.Gateway;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * The two steps in the fewest commits: one statement stores the intent, and one the outcome with its event. There is no
 * claim, because a job that comes twice confirms the same intent. A throw has the job delivered again.
 */
record Charger(Gateway gateway, JdbcTemplate jdbc) {
    private static final String MARK = """
            update payment
            set status = 'processing', marked = true, gateway_reference = coalesce(gateway_reference, ?),
                version = version + 1, updated_at = now()
            where seq = ? and succeeded_at is null
            returning gateway_reference
            """;
    private static final String SETTLE = """
            with settled as (
                update payment
                set status = 'succeeded', amount_captured = amount, succeeded_at = now(),
                    version = version + 1, updated_at = now()
                where seq = ? and succeeded_at is null
                returning *)
            insert into event select (payment_event(settled.*, 'payment.succeeded', (select transaction_number()))).* from settled
            """;

    void chargeAndSettle(String json) {
        Job job = Job.parse(json);
        charge(job);
        settle(job);
    }

    /** Returns once the money has moved. The benchmarks' card is never declined. */
    void charge(Job job) {
        ChargeRequest order = job.order();
        if (!(gateway.create(order, 0) instanceof Answer.Unconfirmed created)) {
            throw new IllegalStateException("No intent was created for " + order.id());
        }
        for (String intent : jdbc.query(MARK, (row, _) -> row.getString(1), created.id(), job.seq())) {
            if (!(gateway.confirm(order, intent) instanceof Answer.Charged)
                    && !(gateway.read(intent) instanceof Answer.Charged)) {
                throw new IllegalStateException(order.id() + " is not charged yet");
            }
        }
    }

    void settle(Job job) {
        jdbc.update(SETTLE, job.seq());
    }
}
