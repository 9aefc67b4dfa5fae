package dev.payonce.decisions;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.refunds.RefundId;
import java.util.UUID;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The decision table for refunding in docs/internals/architecture.md. {@link DecisionTable} says how to read a row.
 *
 * <p>The refund is for exactly half of the charge, unless it is {@code overHalf}. In a state, {@code key#1} is its second
 * idempotency key, {@code marked} says that this key may have been sent, and {@code spent} that it must not be sent
 * again. {@code late} says that a send may still complete, and {@code seen} that the gateway's id is stored. {@code
 * refunded} and {@code released} say what has become of the amount in the payment's balance.
 */
class RefundDecisionsTest extends DecisionTable {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pending | list=none [processing marked] refund#0=succeeded [succeeded marked seen refunded]         | deleted
            pending | list=another [processing marked] refund#0=succeeded [succeeded marked seen refunded]      | deleted
            pending | list=none [processing marked] refund#0=failed [failed marked seen reason:failed released] | deleted
            pending | list=none [processing marked] refund#0=processing [processing marked seen]                | wait statusCheck in 1s
            pending | list=none [processing marked] refund#0=invalid [failed marked reason:invalid released]    | deleted
            pending | list=none [processing marked] refund#0=declined [failed marked reason:declined released]  | deleted
            pending | list=none [processing marked] refund#0=429 [processing]                                   | retry interactive
            pending | list=none [processing marked] refund#0=replayed403 [processing key#1]                     | retry interactive
            pending | list=none [processing marked] refund#0=timeout [unknown marked]                           | retry statusCheck
            pending | list=none [processing marked] refund#0=500 [unknown marked spent late]                    | retry statusCheck
            pending | list=unreadable                                                                           | retry interactive
            """)
    void theFirstSendFollowsAListAndAMarkAndItsRefusalIsBelieved(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pending                                 | list=succeeded [succeeded seen refunded]                   | deleted
            unknown marked                          | list=succeeded [succeeded marked seen refunded]            | deleted
            unknown marked                          | list=failed [failed marked seen reason:failed released]    | deleted
            unknown marked                          | list=processing [processing marked seen]                   | wait statusCheck in 1s
            unknown marked                          | list=failed,succeeded [succeeded marked seen refunded]     | deleted
            unknown marked spent late               | list=succeeded [succeeded marked spent late seen refunded] | deleted
            processing marked seen createdAnHourAgo | list=processing                                            | wait statusCheck in 15m
            processing marked seen                  | list=none                                                  | retry statusCheck
            processing marked seen                  | list=unreadable                                            | retry statusCheck
            succeeded marked seen refunded          | list=processing                                            | wait statusCheck in 1s
            succeeded marked seen refunded          | list=failed [failed marked seen reason:failed released]    | deleted
            """)
    void aRefundThatIsListedIsNeverSent(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            processing marked         | list=unreadable [unknown marked]                              | retry statusCheck
            unknown marked            | list=none refund#0=succeeded [succeeded marked seen refunded] | deleted
            unknown marked            | list=none refund#0=timeout                                    | retry statusCheck
            unknown marked            | list=none refund#0=429                                        | retry statusCheck
            processing marked         | list=none refund#0=replayed403 [unknown marked]               | retry statusCheck
            unknown marked            | list=none refund#0=invalid [unknown marked spent late]        | retry statusCheck
            unknown marked            | list=none refund#0=declined [unknown marked spent late]       | retry statusCheck
            unknown marked            | list=none refund#0=500 [unknown marked spent late]            | retry statusCheck
            unknown marked sent11hAgo | list=none refund#0=timeout                                    | retry statusCheck
            """)
    void aRepeatedSendUsesTheSameKeyAndItsRefusalSaysNothingAboutTheFirst(
            String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unknown marked spent late            | list=none                             | retry statusCheck in 1s
            unknown marked spent late sent11hAgo | list=none                             | retry statusCheck in 1h
            unknown marked sent13hAgo            | list=none [unknown marked spent late] | retry statusCheck in 1h
            """)
    void aRefundThatWouldFitTwiceNeverGetsANewKeyByItself(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unknown marked spent late overHalf            | list=none                                                                                            | retry statusCheck in 1s
            unknown marked spent late overHalf sent56mAgo | list=none                                                                                            | retry statusCheck in 4m
            unknown marked spent late overHalf sent11hAgo | list=unreadable                                                                                      | retry statusCheck
            unknown marked spent late overHalf sent11hAgo | list=none [unknown key#1 marked late] refund#1=succeeded [succeeded key#1 marked late seen refunded] | deleted
            unknown marked overHalf sent13hAgo            | list=none [unknown key#1 marked late] refund#1=timeout                                               | retry statusCheck
            """)
    void aRefundOfOverHalfGetsANewKeyAnHourAfterItsLastSend(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            processing key#1      | list=none [processing key#1 marked] refund#1=invalid list=none [failed key#1 marked reason:invalid released] | deleted
            processing key#1      | list=none [processing key#1 marked] refund#1=invalid list=succeeded [succeeded key#1 marked seen refunded]   | deleted
            processing key#1      | list=none [processing key#1 marked] refund#1=invalid list=unreadable [unknown key#1 marked]                  | retry statusCheck
            processing key#1 late | list=none [processing key#1 marked late] refund#1=invalid [unknown key#1 marked spent late]                  | retry statusCheck
            """)
    void theRefusalOfANewKeyFailsTheRefundOnlyIfNoEarlierSendCanComplete(
            String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pending paused           | list=none                                       | wait interactive in 2s
            pending shutdown         | list=none                                       | wait interactive in 2s
            pending restoreSuspected | list=none                                       | wait interactive in 2s
            unknown marked paused    | list=none                                       | retry statusCheck
            unknown marked shutdown  | list=none                                       | retry statusCheck
            unknown marked paused    | list=succeeded [succeeded marked seen refunded] | deleted
            unknown marked           | list=none+sent13hAgo                            | retry statusCheck
            """)
    void aRefundWithoutPermissionToSendIsStillListed(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pending | list=none [processing marked] refund#0=succeeded+restoreSuspected [succeeded marked seen refunded] | deleted
            pending | list=none [processing marked] refund#0=invalid+restoreSuspected                                    | retry statusCheck
            pending | list=none [processing marked] refund#0=429+restoreSuspected                                        | retry statusCheck
            """)
    void aDatabaseThatMayHaveLostCommitsRecordsARefundButNeverItsAbsence(
            String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pending        | list=none+leaseLost                                        | leased
            unknown marked | list=none+leaseLost                                        | leased
            pending        | list=none [processing marked] refund#0=succeeded+leaseLost | leased
            """)
    void aWorkerThatHasLostItsLeaseWritesAndSendsNothingMore(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @Override
    Subject insert() {
        long payment = insertPayment();
        sql.run("""
                update payment set status = 'succeeded', succeeded_at = now(), marked = true,
                    gateway_reference = 'pi_' || seq, amount_captured = 1000, amount_reserved = 500
                where seq = ?""", payment);
        UUID id = UUID.randomUUID();
        long seq = sql.number("""
                insert into refund (id, payment_seq, payment_id, account_seq, amount, currency, status, api_key_seq,
                                    fingerprint, idempotency_key)
                select ?, seq, id, 1, 500, 'USD', 'pending', 1, id, 'key' from payment where seq = ?
                returning seq""", id, payment);
        return new Subject(seq, "refund", "pi_" + payment, new RefundId(id).toString());
    }

    @Override
    void store(Subject refund, String word) {
        String change = switch (word) {
            case "key#1" -> "round = 1";
            case "marked" -> "marked_at = coalesce(marked_at, now()), round_began_at = coalesce(round_began_at, now())";
            case "spent" -> "round_closed = true";
            case "late" -> "may_complete_late = true";
            case "seen" -> "gateway_reference = 're_of_pi_' || payment_seq";
            case "overHalf" -> "amount = 501";
            case "createdAnHourAgo" -> "created_at = now() - interval '1 hour'";
            case "sent56mAgo" -> sent("56 minutes");
            case "sent11hAgo" -> sent("11 hours");
            case "sent13hAgo" -> sent("13 hours");
            case "refunded" -> "status = 'succeeded'";
            default -> "status = '" + word + "'";
        };
        sql.run("""
                with changed as (update refund set %s where seq = ? returning *)
                update payment set amount_reserved = changed.amount,
                    amount_refunded = case when changed.status = 'succeeded' then changed.amount else 0 end
                from changed where payment.seq = changed.payment_seq""".formatted(change), refund.seq());
    }

    private static String sent(String ago) {
        return "marked_at = now() - interval '%1$s', round_began_at = now() - interval '%1$s'".formatted(ago);
    }

    @Override
    String read(Subject refund) {
        String query = """
                select concat_ws(' ', refund.status, 'key#' || nullif(round, 0),
                    case when marked_at is not null then 'marked' end, case when round_closed then 'spent' end,
                    case when may_complete_late then 'late' end,
                    case when refund.gateway_reference is not null then 'seen' end,
                    'reason:' || (refund.failure ->> 'code'),
                    case when amount_refunded = refund.amount then 'refunded' end,
                    case when amount_reserved = 0 then 'released' end)
                from refund join payment on payment.seq = payment_seq where refund.seq = ?""";
        return requireNonNull(sql.run(query, refund.seq()).getFirst());
    }
}
