package dev.payonce.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.stripe.param.PaymentIntentCreateParams;
import com.stripe.param.PaymentIntentCreateParams.AllowedPaymentMethodType;
import com.stripe.param.PaymentIntentCreateParams.MandateData;
import com.stripe.param.PaymentIntentCreateParams.MandateData.CustomerAcceptance;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DebitTest {
    static final String ACCEPTED = "&mandate_data[customer_acceptance][type]=offline";

    private static final String RENEWAL = "&customer=cus_1&off_session=true";

    @RegisterExtension
    final Running simulator = new Running();

    @BeforeEach
    void keepDebitsProcessingUntilTheyAreSettled() {
        simulator.fault("{'operation': 'create', 'answer': 'processing', 'late_ms': 600000}");
    }

    @Test
    void savedDebitIsRenewedUnderItsMandate() throws Exception {
        var intents = simulator.stripe("sk_test_example").v1().paymentIntents();
        var acceptance = CustomerAcceptance.builder()
                .setType(CustomerAcceptance.Type.ONLINE)
                .setOnline(CustomerAcceptance.Online.builder()
                        .setIpAddress("192.0.2.1")
                        .setUserAgent("Browser")
                        .build())
                .build();
        var first = intents.create(PaymentIntentCreateParams.builder()
                .setAmount(1000L)
                .setCurrency("eur")
                .setCustomer("cus_1")
                .setPaymentMethod("pm_sepaDebit_success_at")
                .addAllowedPaymentMethodType(AllowedPaymentMethodType.SEPA_DEBIT)
                .addAllowedPaymentMethodType(AllowedPaymentMethodType.BACS_DEBIT)
                .setSetupFutureUsage(PaymentIntentCreateParams.SetupFutureUsage.OFF_SESSION)
                .setMandateData(
                        MandateData.builder().setCustomerAcceptance(acceptance).build())
                .setConfirm(true)
                .addExpand("latest_charge")
                .build());
        assertThat(first.getPaymentMethodTypes()).containsExactly("sepa_debit");
        var charge = first.getLatestChargeObject();
        assertThat(charge.getStatus()).isEqualTo("pending");
        var mandate =
                "&mandate=" + charge.getPaymentMethodDetails().getSepaDebit().getMandate();

        var saved = first.getPaymentMethod();
        assertThat(debit(simulator, saved, "eur", RENEWAL).at("/status")).isEqualTo("processing");
        assertThat(debit(simulator, saved, "eur", RENEWAL + mandate).at("/status"))
                .isEqualTo("processing");
        assertThat(debit(simulator, setUp("pm_sepaDebit_success_de"), "eur", RENEWAL + mandate)
                        .at("/error/code"))
                .isEqualTo("payment_intent_mandate_invalid");
    }

    @ParameterizedTest
    @CsvSource({
        "pm_sepaDebit_successDelayed_de, eur, succeeded 1000, '', payment_intent.succeeded",
        "pm_usBankAccount_success, usd, succeeded 1000, '', payment_intent.succeeded",
        "pm_bacsDebit_success, gbp, succeeded 1000, '', payment_intent.succeeded",
        "pm_sepaDebit_failed_fr, eur, requires_payment_method 0, payment_intent_payment_attempt_failed, payment_intent.payment_failed",
        "pm_usBankAccount_accountClosed, usd, requires_payment_method 0, account_closed, payment_intent.payment_failed",
        "pm_usBankAccount_noAccount, usd, requires_payment_method 0, no_account, payment_intent.payment_failed",
        "pm_bacsDebit_insufficientFunds, gbp, requires_payment_method 0, insufficient_funds, payment_intent.payment_failed"
    })
    void debitBringsNoMoneyUntilItSettles(String token, String currency, String ledger, String code, String event) {
        var id = debit(simulator, token, currency, ACCEPTED).at("/id");
        assertThat(simulator.ledger()).isEqualTo("processing 0");
        assertThat(simulator.confirm(id, null).at("/error/code")).isEqualTo("payment_intent_unexpected_state");
        assertThat(simulator.post("/v1/refunds", null, "payment_intent=" + id).status())
                .isEqualTo(400);

        settle(id);

        assertThat(simulator.ledger()).isEqualTo(ledger);
        var intent = simulator.get("/v1/payment_intents/" + id + "?expand%5B%5D=latest_charge");
        assertThat(intent.at("/last_payment_error/code")).isEqualTo(code);
        assertThat(intent.at("/latest_charge/failure_code")).isEqualTo(code);
        assertThat(intent.at("/latest_charge/payment_method_details/type"))
                .isEqualTo(intent.at("/payment_method_types/0"));
        assertThat(simulator.eventTypes())
                .containsExactly("payment_intent.created", "payment_intent.processing", event);
    }

    @Test
    void debitOverTheWeeklyLimitFailsAtOnce() {
        var refused = debit(simulator, "pm_bacsDebit_exceedsWeeklyLimit", "gbp", ACCEPTED);
        assertThat(refused.status()).isEqualTo(402);
        assertThat(refused.at("/error/code")).isEqualTo("charge_exceeds_source_limit");
    }

    @Test
    void attachingGivesNoMandate() {
        var method = simulator.post("/v1/payment_methods/pm_usBankAccount_success/attach", null, "customer=cus_1");
        assertThat(method.at("/type")).isEqualTo("us_bank_account");
        var refused = debit(simulator, method.at("/id"), "usd", RENEWAL);
        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.at("/error/message")).contains("requires a mandate");
        assertThat(simulator.ledger()).isEqualTo("requires_confirmation 0");

        debit(simulator, method.at("/id"), "usd", RENEWAL + ACCEPTED);
        assertThat(debit(simulator, method.at("/id"), "usd", RENEWAL).at("/status"))
                .isEqualTo("processing");
    }

    @ParameterizedTest
    @CsvSource({
        "pm_bacsDebit_insufficientFunds, 200",
        "pm_bacsDebit_debitNotAuthorized, 400",
        "pm_bacsDebit_dispute, 400"
    })
    void mandateEndsWhenTheCustomerObjects(String token, int nextStatus) {
        var method = setUp(token);
        settle(debit(simulator, method, "gbp", RENEWAL).at("/id"));
        assertThat(debit(simulator, method, "gbp", RENEWAL).status()).isEqualTo(nextStatus);
    }

    @Test
    void returnedDebitIsADispute() {
        settle(debit(simulator, "pm_usBankAccount_dispute", "usd", ACCEPTED).at("/id"));
        assertThat(simulator.eventTypes()).endsWith("payment_intent.succeeded", "charge.dispute.created");
        assertThat(simulator.get("/_simulator/ledger").at("/disputed")).isEqualTo("true");
        assertThat(simulator.get("/v1/disputes").at("/data/0/status")).isEqualTo("lost");
    }

    @Test
    void refundOfADebitIsPendingAtFirst() {
        var id = debit(simulator, "pm_sepaDebit_success_de", "eur", ACCEPTED).at("/id");
        settle(id);
        assertThat(simulator.post("/v1/refunds", null, "payment_intent=" + id).at("/status"))
                .isEqualTo("pending");
    }

    @ParameterizedTest
    @CsvSource({
        "pm_usBankAccount_processing, usd, 200, canceled 0",
        "pm_sepaDebit_success_de, eur, 400, succeeded 1000",
        "pm_bacsDebit_success, gbp, 400, succeeded 1000"
    })
    void onlyAnAchDebitCanBeCanceledWhileProcessing(String token, String currency, int status, String ledger) {
        var id = debit(simulator, token, currency, ACCEPTED).at("/id");
        assertThat(simulator
                        .post("/v1/payment_intents/" + id + "/cancel", null, "")
                        .status())
                .isEqualTo(status);
        settle(id);
        assertThat(simulator.ledger()).isEqualTo(ledger);
    }

    /** With the type of debit that the currency has. */
    static Running.Response debit(Running simulator, String method, String currency, String more) {
        var types = "allowed_payment_method_types[]=sepa_debit&allowed_payment_method_types[]=us_bank_account"
                + "&allowed_payment_method_types[]=bacs_debit";
        return simulator.post(
                "/v1/payment_intents",
                null,
                types + "&amount=1000&confirm=true&currency=" + currency + "&payment_method=" + method + more);
    }

    private String setUp(String token) {
        return simulator
                .control("POST", "payment-methods/" + token + "/set-up?customer=cus_1", "")
                .at("/id");
    }

    private void settle(String intent) {
        simulator.control("POST", "intents/" + intent + "/settle", "");
    }
}
