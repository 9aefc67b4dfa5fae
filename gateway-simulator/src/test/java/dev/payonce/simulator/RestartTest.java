package dev.payonce.simulator;

import static dev.payonce.simulator.ChallengeTest.MANUAL;
import static dev.payonce.simulator.ChallengeTest.SAVE;
import static dev.payonce.simulator.ChallengeTest.URL;
import static dev.payonce.simulator.ChallengeTest.pay;
import static dev.payonce.simulator.ChallengeTest.renew;
import static dev.payonce.simulator.DebitTest.ACCEPTED;
import static dev.payonce.simulator.DebitTest.debit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartTest {
    private static final Path RELEASED_JOURNAL =
            Path.of("../system-tests/src/test/resources/upgrade/folder/gateway/journal.ndjson");
    private static final String CARD = "pm_card_authenticationRequiredOnSetup";

    @TempDir
    Path data;

    @Test
    void everyStepOfAChallengeSurvivesARestart() throws IOException {
        Running.Response intent;
        String saved;
        try (var simulator = new Running(data)) {
            intent = pay(simulator, CARD, MANUAL + SAVE);
        }
        try (var simulator = new Running(data)) {
            assertThat(simulator.get("/v1/payment_intents/" + intent.at("/id"))).isEqualTo(intent);
            simulator.browse(intent.at(URL), "result=pass");
        }
        try (var simulator = new Running(data)) {
            saved = simulator
                    .post("/v1/payment_intents/" + intent.at("/id") + "/confirm", null, "")
                    .at("/payment_method");
        }
        try (var simulator = new Running(data)) {
            assertThat(simulator.ledger()).isEqualTo("succeeded 1000");
            assertThat(renew(simulator, saved).at("/status")).isEqualTo("succeeded");
        }
    }

    @Test
    void anHourEndsAPassedChallengeAndADelayedDebitButNothingElse() throws IOException {
        String abandoned;
        String passed;
        String delayed;
        String endless;
        try (var simulator = new Running(data)) {
            abandoned = pay(simulator, CARD, MANUAL).at("/id");
            endless = debit(simulator, "pm_usBankAccount_processing", "usd", ACCEPTED)
                    .at("/id");
            delayed = debit(simulator, "pm_sepaDebit_successDelayed_de", "eur", ACCEPTED)
                    .at("/id");
            var intent = pay(simulator, CARD, MANUAL);
            simulator.browse(intent.at(URL), "result=pass");
            passed = intent.at("/id");
        }
        advance(Duration.ofMinutes(55));
        try (var simulator = new Running(data)) {
            await().until(() -> simulator.status(delayed).equals("succeeded"));
            assertThat(simulator.status(passed)).isEqualTo("requires_confirmation");
        }
        advance(Duration.ofMinutes(5));
        try (var simulator = new Running(data)) {
            await().until(() -> simulator.status(passed).equals("requires_payment_method"));
            assertThat(simulator.status(abandoned)).isEqualTo("requires_action");
            assertThat(simulator.status(endless)).isEqualTo("processing");
            assertThat(simulator.stat("/succeeded")).isEqualTo("1");
        }
    }

    @Test
    void mandateSurvivesARestartAndSoDoesItsEnd() throws IOException {
        Running.Response method;
        String events;
        try (var simulator = new Running(data)) {
            method = simulator.control(
                    "POST", "payment-methods/pm_usBankAccount_debitNotAuthorized/set-up?customer=c", "");
        }
        var renewal = "&customer=c&off_session=true&mandate=" + method.at("/mandate");
        try (var simulator = new Running(data)) {
            assertThat(debit(simulator, method.at("/id"), "usd", renewal).at("/status"))
                    .isEqualTo("processing");
            await().until(() -> simulator.ledger().equals("requires_payment_method 0"));
            events = simulator.get("/v1/events").body();
        }
        try (var simulator = new Running(data)) {
            assertThat(simulator.get("/v1/events").body()).isEqualTo(events);
            assertThat(debit(simulator, method.at("/id"), "usd", renewal).at("/error/code"))
                    .isEqualTo("payment_intent_mandate_invalid");
        }
    }

    @Test
    void releasedJournalLoads() throws IOException {
        Files.copy(RELEASED_JOURNAL, journal());
        try (var simulator = new Running(data)) {
            var unconfirmed = simulator.get("/v1/payment_intents/pi_91c12d094aa2373b00000000");
            assertThat(unconfirmed.at("/payment_method")).isEqualTo("pm_card_visa");
            assertThat(simulator.confirm(unconfirmed.at("/id"), null).at("/amount_received"))
                    .isEqualTo("1999");
        }
    }

    @Test
    void plainChargeJournalsNothingAboutOtherWaysToPay() throws IOException {
        try (var simulator = new Running(data)) {
            pay(simulator, "pm_card_visa", "&allowed_payment_method_types[]=card");
        }
        assertThat(Files.readString(journal()))
                .contains("\"card\":\"VISA\"")
                .doesNotContain("options", "challenge", "mandate");
    }

    /** Makes all that is pending fall due that much sooner. */
    private void advance(Duration time) throws IOException {
        Files.writeString(
                journal(),
                Pattern.compile("(?<=\"due_at\":)[1-9]\\d+")
                        .matcher(Files.readString(journal()))
                        .replaceAll(due -> String.valueOf(Long.parseLong(due.group()) - time.toMillis())));
    }

    private Path journal() {
        return data.resolve("journal.ndjson");
    }
}
