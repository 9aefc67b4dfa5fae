package dev.payonce.simulator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.stripe.net.RequestOptions;
import com.stripe.param.PaymentIntentCreateParams;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RulesTest {
    private static final String CHARGE = "amount=1000&currency=usd&payment_method=pm_card_visa&confirm=true";

    @RegisterExtension
    final Running simulator = new Running();

    @ParameterizedTest
    @CsvSource({
        "amount=49&currency=usd, amount",
        "amount=100000000&currency=usd, amount",
        "amount=19.99&currency=usd, amount",
        "amount=10050&currency=isk, amount",
        "amount=1005&currency=kwd, amount",
        "amount=1000&currency=xxx, currency",
        "amount=1000, currency",
        "amount=1000&currency=usd&colour=red, colour",
        "amount=1000&currency=usd&description=, description",
        "amount=1000&currency=usd&statement_descriptor_suffix=%2310001, statement_descriptor_suffix",
        "amount=1000&currency=usd&statement_descriptor_suffix=A*B, statement_descriptor_suffix",
        "amount=1000&currency=usd&statement_descriptor_suffix=A%E3%82%B7, statement_descriptor_suffix",
        "amount=1000&currency=usd&receipt_email=a@example, receipt_email",
        "amount=1000&currency=usd&off_session=true, off_session",
        "amount=1000&currency=usd&confirmation_method=later, confirmation_method",
        "amount=1000&currency=usd&setup_future_usage=always, setup_future_usage",
        "amount=1000&currency=usd&return_url=https://shop.example, return_url",
        "amount=1000&currency=usd&mandate=mandate_1, mandate",
        "amount=1000&currency=usd&mandate_data[customer_acceptance][type]=offline, mandate_data",
        "amount=1000&currency=usd&payment_method=pm_card_visa&confirm=true&return_url=/back, return_url",
        "amount=1000&currency=usd&payment_method=pm_card_visa&confirm=true&off_session=true&setup_future_usage=off_session, off_session",
        "amount=1000&currency=usd&payment_method=pm_card_visa&confirm=true&mandate_data[customer_acceptance][type]=online, mandate_data[customer_acceptance][online][ip_address]",
        "amount=1000&currency=usd&payment_method=pm_usBankAccount_success, payment_method",
        "amount=1000&currency=usd&payment_method=pm_card_visa&confirm=true&allowed_payment_method_types[]=us_bank_account, payment_method",
        "amount=1000&currency=usd&allowed_payment_method_types[]=cash, allowed_payment_method_types",
        "amount=1000&currency=usd&allowed_payment_method_types[]=link, allowed_payment_method_types",
        "amount=1000&currency=usd&allowed_payment_method_types[]=sepa_debit, currency",
        "amount=1000&currency=usd&payment_method_types[]=card&payment_method_types[]=bacs_debit, currency",
        "amount=1000&currency=usd&allowed_payment_method_types[]=us_bank_account&capture_method=manual, capture_method",
        "amount=1000001&currency=eur&allowed_payment_method_types[]=sepa_debit, amount",
        "amount=1000&currency=usd&payment_method=pm_other, payment_method"
    })
    void badParameterIsNamedAndLeavesItsKeyUnused(String form, String param) {
        var refused = simulator.post("/v1/payment_intents", "k", form);
        assertThat(refused.status()).isEqualTo(400);
        assertThat(refused.at("/error/param")).isEqualTo(param);
        assertThat(simulator.post("/v1/payment_intents", "k", CHARGE).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({"idr, 12", "lbp, 12", "cop, 10", "huf, 10", "jpy, 10", "inr, 9", "eur, 8"})
    void largestAmountDependsOnTheCurrency(String currency, int digits) {
        var form = "currency=" + currency + "&amount=";
        assertThat(simulator
                        .post("/v1/payment_intents", null, form + "9".repeat(digits))
                        .status())
                .isEqualTo(200);
        assertThat(simulator
                        .post("/v1/payment_intents", null, form + "1" + "0".repeat(digits))
                        .at("/error/code"))
                .isEqualTo("amount_too_large");
    }

    @Test
    void linkAuthorizesAndCapturesAtOnce() {
        var form = "amount=1000&currency=eur&payment_method=pm_payonce_link&confirm=true&capture_method=manual"
                + "&allowed_payment_method_types[]=link&allowed_payment_method_types[]=card&expand[]=latest_charge";
        var authorized = simulator.post("/v1/payment_intents", null, form);
        assertThat(authorized.at("/latest_charge/payment_method_details/type")).isEqualTo("link");
        simulator.post("/v1/payment_intents/" + authorized.at("/id") + "/capture", null, "");
        assertThat(simulator.ledger()).isEqualTo("succeeded 1000");
    }

    @Test
    void attachedPaymentMethodNeedsItsCustomer() {
        var method = simulator
                .post("/v1/payment_methods/pm_card_visa/attach", null, "customer=cus_1")
                .at("/id");
        var form = "amount=1000&currency=usd&confirm=true&payment_method=" + method;

        assertThat(simulator.post("/v1/payment_intents", "k", form).at("/error/code"))
                .isEqualTo("parameter_missing");
        assertThat(simulator
                        .post("/v1/payment_intents", "k", form + "&customer=cus_2")
                        .at("/error/param"))
                .isEqualTo("payment_method");
        var charged = simulator.post("/v1/payment_intents", "k", form + "&customer=cus_1");
        assertThat(charged.at("/status")).isEqualTo("succeeded");
        assertThat(charged.at("/payment_method")).isEqualTo(method);
    }

    @Test
    void refundAsFraudulentBlocksTheCardAndTheEmailAlsoAfterARestart(@TempDir Path data) throws IOException {
        try (var first = new Running(data)) {
            for (var reason : List.of("fraudulent", "duplicate")) {
                var form = CHARGE + "&customer=" + reason + "&receipt_email=" + reason + "@example.com";
                var id = first.post("/v1/payment_intents", null, form).at("/id");
                first.post("/v1/refunds", null, "payment_intent=" + id + "&reason=" + reason);
            }
        }
        try (var second = new Running(data)) {
            assertThat(Stream.of(
                                    "&customer=fraudulent",
                                    "&customer=other&receipt_email=Fraudulent@example.com",
                                    "&customer=duplicate&receipt_email=duplicate@example.com")
                            .map(payer -> second.post("/v1/payment_intents", null, CHARGE + payer))
                            .map(answer -> answer.status() + " " + answer.at("/error/decline_code")))
                    .containsExactly("402 merchant_blacklist", "402 merchant_blacklist", "200 ");
        }
    }

    @Test
    void canceledIntentTakesNoOtherCard() {
        var id = simulator.intent("pay_1", "pm_card_visa_chargeDeclined");
        simulator.confirm(id, "k");
        simulator.post("/v1/payment_intents/" + id + "/cancel", null, "");
        assertThat(simulator
                        .post("/v1/payment_intents/" + id + "/confirm", null, "payment_method=pm_card_visa")
                        .at("/error/code"))
                .isEqualTo("payment_intent_unexpected_state");
    }

    @Test
    void accountsShareNothingAlsoAfterARestart(@TempDir Path data) throws Exception {
        var params = PaymentIntentCreateParams.builder()
                .setAmount(500L)
                .setCurrency("usd")
                .build();
        var sameKey = RequestOptions.builder().setIdempotencyKey("k").build();
        String ours;
        String theirs;
        try (var first = new Running(data)) {
            ours = first.post("/v1/payment_intents", "k", CHARGE).at("/id");
            theirs = first.stripe("sk_test_acct_b_1")
                    .v1()
                    .paymentIntents()
                    .create(params, sameKey)
                    .getId();
        }
        try (var second = new Running(data)) {
            var other = second.stripe("rk_test_acct_b_2").v1();
            assertThat(other.paymentIntents().create(params, sameKey).getId()).isEqualTo(theirs);
            assertThatThrownBy(() -> other.paymentIntents().retrieve(ours)).hasMessageContaining("resource_missing");
            assertThat(other.events().list().getData()).hasSize(1);
            assertThat(second.get("/v1/payment_intents/" + theirs).status()).isEqualTo(404);
            assertThat(second.stripe("rk_test_x")
                            .v1()
                            .paymentIntents()
                            .retrieve(ours)
                            .getAmount())
                    .isEqualTo(1000);
            assertThat(second.get("/_simulator/ledger").body()).contains(ours).doesNotContain(theirs);
            assertThat(second.get("/_simulator/ledger?account=b").body())
                    .contains(theirs)
                    .doesNotContain(ours);
        }
    }

    @Test
    void keyReplaysItsFirstAnswerUntilItIsForgotten() {
        var first = simulator.post("/v1/payment_intents", "k", CHARGE);
        simulator.post("/v1/refunds", null, "payment_intent=" + first.at("/id"));

        assertThat(simulator.post("/v1/payment_intents", "k", CHARGE))
                .isEqualTo(new Running.Response(200, first.body(), true));
        assertThat(simulator
                        .post("/v1/payment_intents", "k", CHARGE + "&customer=c")
                        .at("/error/type"))
                .isEqualTo("idempotency_error");
        simulator.control("POST", "forget-keys", "");
        simulator.post("/v1/payment_intents", "k", CHARGE);
        assertThat(simulator.stat("/succeeded")).isEqualTo("2");
    }

    @Test
    void forgettingSparesOnlyTheKeysWithThePrefix() {
        simulator.post("/v1/payment_intents", "kept", CHARGE);
        simulator.post("/v1/payment_intents", "other", CHARGE);
        simulator.control("POST", "forget-keys?spare=ke", "");

        simulator.post("/v1/payment_intents", "kept", CHARGE);
        assertThat(simulator.stat("/succeeded")).isEqualTo("2");
        simulator.post("/v1/payment_intents", "other", CHARGE);
        assertThat(simulator.stat("/succeeded")).isEqualTo("3");
    }

    @Test
    void lapsedAuthorizationCannotBeCaptured() {
        var id = simulator
                .post("/v1/payment_intents", null, CHARGE + "&capture_method=manual")
                .at("/id");
        simulator.control("POST", "intents/" + id + "/lapse", "");
        assertThat(simulator
                        .post("/v1/payment_intents/" + id + "/capture", null, "")
                        .at("/error/payment_intent/status"))
                .isEqualTo("canceled");
        assertThat(simulator.get("/v1/payment_intents/" + id).at("/cancellation_reason"))
                .isEqualTo("expired");
    }

    @Test
    void unknownCardChargesAndLosesTheAnswer() {
        var id = simulator.intent("pay_1", "pm_payonce_unknown");
        assertThatThrownBy(() -> simulator.confirm(id, "k")).hasCauseInstanceOf(IOException.class);
        assertThat(simulator.confirm(id, "k").at("/status")).isEqualTo("succeeded");
    }

    @Test
    void slowCardKeepsItsKeyInFlight() {
        var id = simulator.intent("pay_1", "pm_payonce_slow");
        var slow = simulator.confirmAsync(id, "k");
        await().until(() -> simulator.stat("/in_flight").equals("1"));
        assertThat(simulator.confirm(id, "k").status()).isEqualTo(409);
        assertThat(slow).isNotDone();
    }

    @Test
    void ledgerKeysAndPendingWorkSurviveARestartWithATornLine(@TempDir Path data) throws IOException {
        String declined;
        Running.Response decline;
        try (var first = new Running(data)) {
            declined = first.intent("pay_0", "pm_card_visa_chargeDeclined");
            decline = first.confirm(declined, "declined");
            assertThat(refund(first, "pay_1", "pm_card_pendingRefund").at("/status"))
                    .isEqualTo("pending");
            assertThat(refund(first, "pay_2", "pm_card_refundFail").at("/status"))
                    .isEqualTo("succeeded");
        }
        Files.writeString(data.resolve("journal.ndjson"), "{\"intent\":{\"te", StandardOpenOption.APPEND);
        try (var second = new Running(data)) {
            assertThat(second.confirm(declined, "declined")).isEqualTo(new Running.Response(402, decline.body(), true));
            await().until(() -> second.get("/_simulator/ledger?payonce_id=pay_2")
                    .at("/refunds/0/status")
                    .equals("failed"));
        }
        try (var third = new Running(data)) {
            assertThat(third.get("/_simulator/ledger").body().lines()).hasSize(3);
            assertThat(third.get("/_simulator/ledger?payonce_id=re_pay_1").at("/refunds/0/status"))
                    .isEqualTo("succeeded");
            assertThat(third.get("/_simulator/ledger?payonce_id=pay_2").at("/amount_refunded"))
                    .isEqualTo("0");
        }
    }

    private static Running.Response refund(Running simulator, String payonceId, String card) {
        var id = simulator.intent(payonceId, card);
        simulator.confirm(id, payonceId);
        return simulator.post("/v1/refunds", null, "payment_intent=" + id + "&metadata[payonce_id]=re_" + payonceId);
    }
}
