package dev.payonce.decisions;

import static java.util.Objects.requireNonNull;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The decision table for charging in docs/internals/architecture.md. {@link DecisionTable} says how to read a row.
 *
 * <p>In a state, {@code intent} is a stored intent with no mark, and {@code marked} one for which a confirm may have
 * been sent. {@code key#1} is the create's second idempotency key, {@code wants:} is what the client has asked for, and
 * {@code reason:} names the answer from which the stored failure came.
 */
class ChargeDecisionsTest extends DecisionTable {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pending          | create#0=unconfirmed [processing marked] confirm=charged [succeeded marked] | deleted
            pending          | create#0=invalid [failed reason:invalid]                                    | deleted
            pending          | create#0=declined [failed reason:declined]                                  | deleted
            pending          | create#0=429 [processing]                                                   | retry interactive
            pending          | create#0=replayed403 [processing key#1]                                     | retry interactive
            pending          | create#0=timeout [processing]                                               | retry interactive
            pending          | create#0=500 [processing key#1]                                             | retry interactive
            pending          | create#0=charged [processing]                                               | retry interactive
            pending bulk     | create#0=timeout [processing]                                               | retry bulk
            processing key#1 | create#1=timeout                                                            | retry interactive
            processing key#1 | create#1=500 [processing key#2]                                             | retry interactive
            """)
    void aRefusedCreateFailsThePaymentAndAnyOtherErrorIsTriedAgain(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            processing intent           | [processing marked] confirm=charged [succeeded marked]                                                                                        | deleted
            processing intent           | [processing marked] confirm=declined [failed marked reason:declined] cancel=canceled                                                          | deleted
            processing intent           | [processing marked] confirm=429 [processing intent]                                                                                           | retry interactive
            processing intent           | [processing marked] confirm=replayed403 [processing intent]                                                                                   | retry interactive
            processing intent           | [processing marked] confirm=invalid [processing marked reason:invalid] cancel=canceled [failed marked reason:invalid]                         | deleted
            processing intent           | [processing marked] confirm=needsCardholder [processing marked reason:needsCardholder] cancel=canceled [failed marked reason:needsCardholder] | deleted
            processing intent           | [processing marked] confirm=canceled [failed marked reason:canceled]                                                                          | deleted
            processing intent           | [processing marked] confirm=authorized [authorized marked]                                                                                    | wait statusCheck in 1h
            processing intent idleFor3h | [processing marked] confirm=processing                                                                                                        | wait statusCheck in 1m
            processing intent           | [processing marked] confirm=unconfirmed [unknown marked]                                                                                      | retry statusCheck
            processing intent           | [processing marked] confirm=timeout [unknown marked]                                                                                          | retry statusCheck
            processing intent           | [processing marked] confirm=500 [unknown marked]                                                                                              | retry statusCheck
            """)
    void theConfirmThatSetsTheMarkIsTheOnlyOneSoItsRefusalIsBelieved(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            processing marked           | read=charged [succeeded marked]                                                                                     | deleted
            unknown marked              | read=charged [succeeded marked]                                                                                     | deleted
            unknown marked              | read=chargedAndRefunded [succeeded marked]                                                                          | wait statusCheck in 0s
            unknown marked              | read=chargedAndDisputed [succeeded marked]                                                                          | wait statusCheck in 0s
            unknown marked              | read=canceled [failed marked reason:canceled]                                                                       | deleted
            unknown marked              | read=needsCardholder [unknown marked reason:needsCardholder] cancel=canceled [failed marked reason:needsCardholder] | deleted
            unknown marked              | read=authorized [authorized marked]                                                                                 | wait statusCheck in 1h
            unknown marked              | read=authorizedFor5h [authorized marked]                                                                            | wait statusCheck in 5h2s
            unknown marked              | read=authorizedFor7d [authorized marked]                                                                            | wait statusCheck in 24h
            processing marked           | read=processing                                                                                                     | wait statusCheck in 1m
            processing marked idleFor3h | read=processing                                                                                                     | wait statusCheck in 3h
            processing marked           | read=processingFor26h                                                                                               | wait statusCheck in 26h2s
            processing marked           | read=timeout [unknown marked]                                                                                       | retry statusCheck
            processing marked           | read=invalid [unknown marked]                                                                                       | retry statusCheck
            unknown marked              | read=429                                                                                                            | retry statusCheck
            unknown marked              | read=500                                                                                                            | retry statusCheck
            """)
    void aMarkedPaymentIsReadBeforeAnythingElse(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unknown marked    | read=unconfirmed confirm=charged [succeeded marked]                                                                | deleted
            unknown marked    | read=unconfirmed confirm=declined [unknown marked reason:declined] cancel=canceled [failed marked reason:declined] | deleted
            unknown marked    | read=unconfirmed confirm=declined [unknown marked reason:declined] cancel=charged [succeeded marked]               | deleted
            unknown marked    | read=unconfirmed confirm=invalid [unknown marked reason:invalid] cancel=canceled [failed marked reason:invalid]    | deleted
            processing marked | read=unconfirmed confirm=429 [unknown marked]                                                                      | retry statusCheck
            processing marked | read=unconfirmed confirm=replayed403 [unknown marked]                                                              | retry statusCheck
            unknown marked    | read=unconfirmed confirm=timeout                                                                                   | retry statusCheck
            unknown marked    | read=unconfirmed confirm=unconfirmed                                                                               | retry statusCheck
            """)
    void theRefusalOfALaterConfirmSaysNothingAboutAnEarlierOne(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unknown marked reason:declined    | read=unconfirmed cancel=canceled [failed marked reason:declined]     | deleted
            unknown marked reason:declined    | read=needsCardholder cancel=canceled [failed marked reason:declined] | deleted
            unknown marked reason:declined    | read=authorized cancel=canceled [failed marked reason:declined]      | deleted
            unknown marked reason:declined    | read=charged [succeeded marked]                                      | deleted
            unknown marked reason:declined    | read=unconfirmed cancel=processing                                   | retry statusCheck
            unknown marked reason:declined    | read=unconfirmed cancel=invalid                                      | retry statusCheck
            processing marked reason:declined | read=unconfirmed cancel=timeout [unknown marked reason:declined]     | retry statusCheck
            unknown marked wants:cancel       | read=unconfirmed cancel=canceled [canceled marked wants:cancel]      | deleted
            unknown marked wants:cancel       | read=unconfirmed cancel=charged [succeeded marked wants:cancel]      | deleted
            unknown marked wants:cancel       | read=canceled [canceled marked wants:cancel]                         | deleted
            """)
    void aMarkedPaymentEndsUnpaidOnlyOnceItsIntentIsCanceled(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            authorized marked               | read=authorized                                                                                                                                      | wait statusCheck in 1h
            authorized marked               | read=timeout                                                                                                                                         | retry statusCheck
            authorized marked               | read=canceled [failed marked reason:canceled]                                                                                                        | deleted
            authorized marked wants:cancel  | read=authorized cancel=canceled [canceled marked wants:cancel]                                                                                       | deleted
            authorized marked wants:cancel  | read=authorized cancel=timeout                                                                                                                       | retry statusCheck
            authorized marked wants:capture | read=authorized capture#700=charged [succeeded marked wants:capture]                                                                                 | deleted
            authorized marked wants:capture | read=charged [succeeded marked wants:capture]                                                                                                        | deleted
            authorized marked wants:capture | read=authorized capture#700=authorized                                                                                                               | retry statusCheck
            authorized marked wants:capture | read=authorized capture#700=timeout                                                                                                                  | retry statusCheck
            authorized marked wants:capture | read=authorized capture#700=429                                                                                                                      | retry statusCheck
            authorized marked wants:capture | read=authorized capture#700=declined [authorized marked wants:capture reason:declined] cancel=canceled [failed marked wants:capture reason:declined] | deleted
            authorized marked wants:capture | read=authorized capture#700=invalid [authorized marked wants:capture reason:invalid] cancel=charged [succeeded marked wants:capture]                 | deleted
            """)
    void anAuthorizationIsCapturedOrVoidedOnlyAsTheClientAsks(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pending paused           | ''                                                                                | wait interactive in 2s
            pending restoreSuspected | ''                                                                                | wait interactive in 2s
            pending held             | ''                                                                                | wait held
            pending scheduledIn1h    | ''                                                                                | wait interactive in 1h
            pending expired          | [failed reason:expired]                                                           | deleted
            pending batchCanceled    | [canceled wants:cancel]                                                           | deleted
            pending                  | create#0=unconfirmed+paused [processing intent]                                   | wait interactive in 2s
            pending                  | create#0=unconfirmed+shutdown [processing intent]                                 | wait interactive in 2s
            pending                  | create#0=unconfirmed+restoreSuspected                                             | wait interactive in 2s
            pending                  | create#0=unconfirmed+held [processing intent]                                     | wait held
            pending                  | create#0=unconfirmed+expired [failed intent reason:expired] cancel=canceled       | deleted
            pending                  | create#0=unconfirmed+batchCanceled [canceled intent wants:cancel] cancel=canceled | deleted
            """)
    void anUnmarkedPaymentWithoutPermissionToSendIsNeverConfirmed(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unknown marked paused                   | read=charged [succeeded marked]                                                                 | deleted
            unknown marked paused                   | read=unconfirmed                                                                                | retry statusCheck
            unknown marked shutdown                 | read=unconfirmed                                                                                | retry statusCheck
            unknown marked held                     | read=unconfirmed                                                                                | wait statusCheck in 2s
            unknown marked held idleFor3h           | read=unconfirmed                                                                                | wait statusCheck in 1m
            unknown marked expired                  | read=charged [succeeded marked]                                                                 | deleted
            unknown marked expired                  | read=unconfirmed [unknown marked reason:expired] cancel=canceled [failed marked reason:expired] | deleted
            unknown marked batchCanceled            | read=unconfirmed [unknown marked wants:cancel] cancel=canceled [canceled marked wants:cancel]   | deleted
            unknown marked batchCanceled            | read=authorized [unknown marked wants:cancel] cancel=canceled [canceled marked wants:cancel]    | deleted
            authorized marked wants:capture paused  | read=authorized                                                                                 | wait interactive in 2s
            authorized marked wants:capture expired | read=authorized capture#700=charged [succeeded marked wants:capture]                            | deleted
            """)
    void aMarkedPaymentWithoutPermissionToSendIsStillRead(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            processing intent | [processing marked] confirm=charged+restoreSuspected [succeeded marked] | deleted
            processing intent | [processing marked] confirm=declined+restoreSuspected                   | retry statusCheck
            processing intent | [processing marked] confirm=429+restoreSuspected                        | retry statusCheck
            pending           | create#0=invalid+restoreSuspected                                       | wait interactive in 2s
            """)
    void aDatabaseThatMayHaveLostCommitsRecordsAChargeButNeverItsAbsence(
            String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pending                         | create#0=unconfirmed+leaseLost                 | leased
            processing intent               | [processing marked] confirm=charged+leaseLost  | leased
            processing intent               | [processing marked] confirm=declined+leaseLost | leased
            unknown marked                  | read=unconfirmed+leaseLost                     | leased
            unknown marked                  | read=needsCardholder+leaseLost                 | leased
            authorized marked wants:capture | read=authorized+leaseLost                      | leased
            """)
    void aWorkerThatHasLostItsLeaseWritesAndSendsNothingMore(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            failed marked reason:declined | cancel=canceled                                                       | deleted
            failed marked reason:declined | cancel=timeout lookup=canceled                                        | deleted
            failed marked reason:declined | cancel=invalid lookup=missing                                         | deleted
            failed marked reason:declined | cancel=timeout lookup=needsCardholder                                 | retry statusCheck
            failed marked reason:declined | cancel=invalid lookup=processing                                      | wait statusCheck in 1m
            failed marked reason:declined | cancel=invalid lookup=charged [failed marked reason:declined finding] | deleted
            canceled intent wants:cancel  | cancel=429 lookup=unconfirmed                                         | retry statusCheck
            canceled wants:cancel         | ''                                                                    | deleted
            """)
    void anUnpaidPaymentKeepsItsOutboxRowUntilItsIntentIsClosed(String stored, String steps, String outboxRow) {
        check(stored, steps, outboxRow);
    }

    @Override
    Subject insert() {
        long seq = insertPayment();
        return new Subject(seq, "payment", "pi_" + seq, "");
    }

    @Override
    void store(Subject payment, String word) {
        if (word.equals("batchCanceled")) {
            sql.run("insert into batch_cancel (account_seq, batch, canceled_at) values (1, 'run', now())");
            return;
        }
        String change = switch (word) {
            case "intent" -> "gateway_reference = 'pi_' || seq";
            case "marked" -> "gateway_reference = 'pi_' || seq, marked = true";
            case "key#1" -> "create_round = 1";
            case "wants:cancel" -> "requested = 'cancel'";
            case "wants:capture" -> "requested = 'capture', amount_to_capture = 700";
            case "reason:declined" -> "failure = json_build_object('code', 'declined', 'message', 'Scripted.')";
            case "bulk" -> "bulk = true";
            case "expired" -> "expires_at = now()";
            case "scheduledIn1h" -> "scheduled_at = now() + interval '1 hour'";
            case "idleFor3h" -> "updated_at = now() - interval '3 hours'";
            default -> "status = '" + word + "'";
        };
        sql.run("update payment set " + change + " where seq = ?", payment.seq());
    }

    @Override
    String read(Subject payment) {
        String query = """
                select concat_ws(' ', status,
                    case when marked then 'marked' when gateway_reference is not null then 'intent' end,
                    'key#' || nullif(create_round, 0), 'wants:' || requested, 'reason:' || (failure ->> 'code'),
                    (select 'finding' from finding where finding.gateway_reference = payment.gateway_reference))
                from payment where seq = ?""";
        return requireNonNull(sql.run(query, payment.seq()).getFirst());
    }
}
