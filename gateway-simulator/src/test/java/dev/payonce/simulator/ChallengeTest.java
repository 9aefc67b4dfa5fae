package dev.payonce.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.stripe.param.PaymentIntentConfirmParams;
import com.stripe.param.PaymentIntentCreateParams;
import java.net.http.HttpResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ChallengeTest {
    static final String URL = "/next_action/redirect_to_url/url";
    static final String MANUAL = "&confirmation_method=manual";
    static final String SAVE = "&customer=cus_1&setup_future_usage=off_session";

    private static final String ALWAYS = "pm_card_authenticationRequired";
    private static final String RETURN = "return_url=https://shop.example/back";

    @RegisterExtension
    final Running simulator = new Running();

    @Test
    void manualConfirmationChargesOnlyAtTheSecondConfirmInANamedAccount() throws Exception {
        var intents = simulator.stripe("sk_test_acct_eu_1").v1().paymentIntents();
        var id = intents.create(PaymentIntentCreateParams.builder()
                        .setAmount(1000L)
                        .setCurrency("eur")
                        .setPaymentMethod(ALWAYS)
                        .setConfirmationMethod(PaymentIntentCreateParams.ConfirmationMethod.MANUAL)
                        .build())
                .getId();
        var waiting = intents.confirm(
                id,
                PaymentIntentConfirmParams.builder()
                        .setReturnUrl("https://shop.example/back?order=7#top")
                        .build());
        assertThat(waiting.getStatus()).isEqualTo("requires_action");
        assertThat(waiting.getNextAction().getType()).isEqualTo("redirect_to_url");
        var url = waiting.getNextAction().getRedirectToUrl().getUrl();
        assertThat(url).startsWith(simulator.url()).contains(waiting.getClientSecret());

        assertThat(location(simulator.browse(url, "result=pass")))
                .isEqualTo(
                        "https://shop.example/back?order=7&payment_intent=%s&payment_intent_client_secret=%s#top",
                        id, waiting.getClientSecret());
        var passed = intents.retrieve(id);
        assertThat(passed.getStatus()).isEqualTo("requires_confirmation");
        assertThat(passed.getNextAction()).isNull();
        assertThat(passed.getAmountReceived()).isZero();
        assertThat(intents.confirm(id).getAmountReceived()).isEqualTo(1000);
    }

    @ParameterizedTest
    @CsvSource({
        "automatic, automatic, succeeded 1000, payment_intent.succeeded",
        "automatic, manual, requires_capture 0, payment_intent.amount_capturable_updated",
        "manual, automatic, requires_confirmation 0, payment_intent.requires_action",
        "manual, manual, requires_confirmation 0, payment_intent.requires_action"
    })
    void onlyTheFirstClickCounts(String confirmation, String capture, String ledger, String lastEvent) {
        var url = pay(simulator, ALWAYS, "&confirmation_method=" + confirmation + "&capture_method=" + capture)
                .at(URL);
        assertThat(simulator.ledger()).isEqualTo("requires_action 0");

        var back = location(simulator.browse(url, "result=pass"));
        assertThat(location(simulator.browse(url, "result=pass"))).isEqualTo(back);
        assertThat(location(simulator.browse(url, "result=fail"))).isEqualTo(back);

        assertThat(simulator.ledger()).isEqualTo(ledger);
        assertThat(simulator.eventTypes()).doesNotHaveDuplicates().endsWith(lastEvent);
        assertThat(simulator.browse(url, null).body()).contains("has ended").doesNotContain("<button");
    }

    @ParameterizedTest
    @CsvSource({
        "pm_card_threeDSecure2Required, requires_capture 0, ''",
        "pm_card_threeDSecureRequiredChargeDeclined, requires_payment_method 0, generic_decline",
        "pm_card_authenticationRequiredChargeDeclinedInsufficientFunds, requires_payment_method 0, insufficient_funds"
    })
    void bankAnswersAnAuthorizationAtTheSecondConfirm(String token, String ledger, String declineCode) {
        var intent = pay(simulator, token, MANUAL + "&capture_method=manual");
        simulator.browse(intent.at(URL), "result=pass");
        assertThat(post(intent, "confirm", RETURN).at("/error/decline_code")).isEqualTo(declineCode);
        assertThat(simulator.ledger()).isEqualTo(ledger);
    }

    @Test
    void failedChallengeMakesNoChargeAndCannotBePassedLater() {
        var intent = pay(simulator, ALWAYS, "");
        assertThat(location(simulator.browse(intent.at(URL), "result=fail"))).startsWith("https://shop.example/back?");
        simulator.browse(intent.at(URL), "result=pass");

        var failed = simulator.get("/v1/payment_intents/" + intent.at("/id"));
        assertThat(failed.at("/last_payment_error/code")).isEqualTo("payment_intent_authentication_failure");
        assertThat(failed.body()).contains("\"latest_charge\":null");
        assertThat(simulator.ledger()).isEqualTo("requires_payment_method 0");
        assertThat(simulator.eventTypes()).endsWith("payment_intent.payment_failed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", MANUAL})
    void challengePassedAfterACancelChargesNothing(String confirmation) {
        var intent = pay(simulator, ALWAYS, confirmation);
        post(intent, "cancel", "cancellation_reason=abandoned");
        assertThat(simulator.browse(intent.at(URL), "result=pass").statusCode()).isEqualTo(303);
        assertThat(post(intent, "confirm", "").at("/error/code")).isEqualTo("payment_intent_unexpected_state");
        assertThat(simulator.ledger()).isEqualTo("canceled 0");
    }

    @Test
    void onlyAPassedChallengeLapses() {
        var intent = pay(simulator, ALWAYS, MANUAL);
        var lapse = "intents/" + intent.at("/id") + "/lapse";
        assertThat(simulator.control("POST", lapse, "").status()).isEqualTo(400);
        simulator.browse(intent.at(URL), "result=pass");
        simulator.control("POST", lapse, "");

        assertThat(post(intent, "confirm", "").at("/error/payment_intent/last_payment_error/code"))
                .isEqualTo("payment_intent_payment_attempt_expired");
        assertThat(post(intent, "confirm", RETURN + "&payment_method=" + ALWAYS).at("/status"))
                .isEqualTo("requires_action");
    }

    @Test
    void confirmBeforeThePassReplacesTheChallenge() {
        var first = pay(simulator, ALWAYS, "");
        var second = post(first, "confirm", RETURN);
        assertThat(simulator.browse(first.at(URL), "result=pass").statusCode()).isEqualTo(404);
        assertThat(simulator.ledger()).isEqualTo("requires_action 0");
        simulator.browse(second.at(URL), "result=pass");
        assertThat(simulator.ledger()).isEqualTo("succeeded 1000");
    }

    @Test
    void secondConfirmCanBeLeftProcessing() {
        simulator.fault("{'answer': 'processing', 'late_ms': 600000}");
        var intent = pay(simulator, ALWAYS, MANUAL);
        simulator.browse(intent.at(URL), "result=pass");
        assertThat(post(intent, "confirm", "").at("/status")).isEqualTo("processing");
        simulator.control("POST", "intents/" + intent.at("/id") + "/settle", "");
        assertThat(simulator.ledger()).isEqualTo("succeeded 1000");
    }

    @Test
    void withoutAReturnUrlThereIsNoRedirect() {
        var id = simulator.intent("pay_1", ALWAYS);
        assertThat(simulator
                        .post("/v1/payment_intents/" + id + "/confirm", null, "")
                        .at("/next_action/type"))
                .isEqualTo("use_stripe_sdk");
    }

    @Test
    void pageEscapesTextAndRefusesBadInput() {
        var url = pay(simulator, ALWAYS, "&description=%3Cb%3ETea%20%26%20100%25%3C/b%3E")
                .at(URL);
        assertThat(simulator.browse(url, null).body())
                .contains("&lt;b&gt;Tea &amp; 100%&lt;/b&gt;", "1000 USD")
                .contains("value=\"pass\">Complete authentication<", "value=\"fail\">Fail authentication<");
        assertThat(simulator.browse(url, "").statusCode()).isEqualTo(400);
        assertThat(simulator.browse(url, "result=maybe").statusCode()).isEqualTo(400);
        assertThat(simulator.browse(url + "x", "result=pass").statusCode()).isEqualTo(404);
        assertThat(simulator.browse(url + "&account=other", "result=pass").statusCode())
                .isEqualTo(404);
        assertThat(simulator.ledger()).isEqualTo("requires_action 0");
    }

    @ParameterizedTest
    @CsvSource({
        "pm_card_authenticationRequiredOnSetup, off_session, authentication_required, ''",
        "pm_card_authenticationRequiredOnSetup, on_session, authentication_required, authentication_required",
        "pm_card_authenticationRequired, off_session, authentication_required, authentication_required",
        "pm_card_authenticationRequiredSetupForOffSession, on_session, '', ''"
    })
    void renewalDependsOnTheCardAndOnHowItWasSaved(String token, String usage, String unsavedError, String savedError) {
        var intent = pay(simulator, token, MANUAL + "&customer=cus_1&setup_future_usage=" + usage);
        simulator.browse(intent.at(URL), "result=pass");
        var saved = post(intent, "confirm", "").at("/payment_method");

        assertThat(renew(simulator, saved).at("/error/code")).isEqualTo(savedError);
        assertThat(renew(simulator, token).at("/error/code")).isEqualTo(unsavedError);
        assertThat(pay(simulator, saved, "&customer=cus_1").at("/status")).isEqualTo("requires_action");
        assertThat(pay(simulator, saved, "&customer=cus_2").at("/error/param")).isEqualTo("payment_method");
    }

    @Test
    void attachedCardIsSetUpByAPassedChallengeAndNotByAFailedOne() {
        var card = simulator
                .post("/v1/payment_methods/pm_card_authenticationRequiredOnSetup/attach", null, "customer=cus_1")
                .at("/id");
        simulator.browse(pay(simulator, card, SAVE).at(URL), "result=fail");
        assertThat(renew(simulator, card).at("/error/code")).isEqualTo("authentication_required");
        simulator.browse(pay(simulator, card, SAVE).at(URL), "result=pass");
        assertThat(renew(simulator, card).at("/status")).isEqualTo("succeeded");
    }

    static Running.Response pay(Running simulator, String method, String more) {
        return simulator.post(
                "/v1/payment_intents",
                null,
                RETURN + "&amount=1000&currency=usd&confirm=true&payment_method=" + method + more);
    }

    static Running.Response renew(Running simulator, String method) {
        return simulator.confirm(simulator.intent("cus_1", method), null);
    }

    private Running.Response post(Running.Response intent, String action, String form) {
        return simulator.post("/v1/payment_intents/" + intent.at("/id") + "/" + action, null, form);
    }

    private static String location(HttpResponse<String> redirect) {
        assertThat(redirect.statusCode()).isEqualTo(303);
        return redirect.headers().firstValue("Location").orElseThrow();
    }
}
