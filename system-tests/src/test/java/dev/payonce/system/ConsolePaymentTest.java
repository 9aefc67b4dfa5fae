package dev.payonce.system;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Download;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.payonce.rig.Await;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Order;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What the console says about payments, and refunds from it. */
class ConsolePaymentTest extends BrowserTest {
    private static final String LIST = "/console/payments";
    private static final String AMOUNT = "Amount to refund";

    @Test
    void aPartialCaptureShowsWhatWasChargedAndOfHowMuch() {
        Order order = Order.manual().costing(10_000, "USD");
        String id = client.payUntil(order, "authorized");
        String other = client.payUntil(Order.good().with("customer", order.customer()), "succeeded");
        open(LIST + "/" + id);
        assertThat(page.locator("#summary")).containsText("$100.00 USD authorized Authorized, not captured yet");
        assertThat(page.locator(".wait")).containsText("waits until its client captures or cancels it");

        Fault unanswered = gateway.fault("capture", "hold", "after");
        client.ask("capture", id, Map.of("amount", 3000)).ok();
        unanswered.awaitFired(1);
        page.reload();
        assertThat(page.locator("#summary")).containsText("a capture is under way that may have been made");
        unanswered.remove();
        client.awaitStatus(id, "succeeded");

        page.reload();
        assertThat(page.locator("#summary")).containsText("$30.00 USD succeeded Captured, of $100.00 USD authorized");
        visit(LIST + "?q=" + id);
        assertThat(page.locator("td.amount")).hasText("$30.00 USD captured, of $100.00 USD authorized");
        visit(LIST + "/" + other);
        assertThat(page.locator("#related")).containsText("$30.00 USD captured, of $100.00 USD authorized");
    }

    @Test
    void aRefundUnderWayIsShownWithWhatIsLeft() {
        String id = client.payUntil(Order.good().costing(5000, "USD"), "succeeded");
        rig.admin("POST", "/admin/v1/gateway/pause", Map.of("reason", "Month end"))
                .ok();
        client.refund(id, 2000);

        open(LIST + "/" + id);

        assertThat(page.locator("#meaning")).containsText("$20.00 USD being refunded, $30.00 USD left to refund");
        assertThat(page.locator(".wait"))
                .containsText(Pattern.compile("The refund of \\$20.00 USD.*is paused.*Month end", Pattern.DOTALL));
        visit(LIST + "?q=" + id);
        assertThat(page.locator("td.amount")).hasText("$50.00 USD charged $20.00 USD being refunded");
        assertThat(page.request().get(api.adminUrl() + LIST + ".csv?q=" + id).text())
                .contains(",amount_being_refunded,amount_refundable\r\n")
                .endsWith(",20.00,30.00\r\n");
    }

    @Test
    void theExportHasWhatTheFormSaysByTheDayThatWasChosen() throws IOException {
        String sameDay = client.payUntil(Order.good(), "succeeded");
        String acceptedEarlier = client.payUntil(Order.good(), "succeeded");
        String succeededLater = client.payUntil(Order.good(), "succeeded");
        backdate(sameDay, "2020-03-05 10:00Z", "2020-03-05 10:01Z");
        backdate(acceptedEarlier, "2019-03-04 10:00Z", "2020-03-05 23:59:59Z");
        backdate(succeededLater, "2020-03-05 23:59:59Z", "2020-03-06 00:00Z");
        open(LIST);
        page.getByLabel("From").fill("2020-03-05");
        page.getByLabel("To", new Page.GetByLabelOptions().setExact(true)).fill("2020-03-05");

        Download accepted = page.waitForDownload(() -> press("Export CSV"));
        page.getByLabel("Day it was").selectOption("succeeded");
        Download succeeded = page.waitForDownload(() -> press("Export CSV"));

        assertThat(accepted.suggestedFilename()).isEqualTo("payments_accepted-2020-03-05.csv");
        assertThat(idsIn(accepted)).containsExactly(succeededLater, sameDay);
        assertThat(succeeded.suggestedFilename()).isEqualTo("payments_succeeded-2020-03-05.csv");
        assertThat(idsIn(succeeded)).containsExactly(acceptedEarlier, sameDay);
        press("Search");
        assertThat(page.locator("tbody tr")).containsText(new String[] {"2020-03-05 23:59:59", "2020-03-05 10:01:00"});
    }

    @Test
    void aListByTheDayOfSuccessIsPagedInThatOrder() {
        rig.execute("""
                insert into payment (id, fingerprint, account_seq, api_key_seq, amount, amount_captured, status, bulk, manual,
                    currency, idempotency_key, payment_method, marked, gateway_reference, created_at, succeeded_at)
                select gen_random_uuid(), gen_random_uuid(), account_seq, seq, n, n, 'succeeded', false, false, 'JPY', n,
                    'pm_paged', true, 'pi_' || n, '2018-01-01'::timestamptz - n * interval '1 day',
                    '2018-06-01 12:00Z'::timestamptz + n / 3 * interval '1 second'
                from api_key, generate_series(1, 2100) n where secret_hash = sha256(?::text::bytea) order by n
                """, client.apiKey());
        try {
            String query = "?day=succeeded&from=2018-06-01&to=2018-06-01";
            open(LIST + query);
            page.getByText("Older").click();

            assertThat(page.locator("td.amount").first()).containsText("¥2,050 JPY");
            assertThat(page.request()
                            .get(api.adminUrl() + LIST + ".csv" + query)
                            .text()
                            .lines())
                    .hasSize(2101)
                    .doesNotHaveDuplicates();
        } finally {
            rig.execute("delete from payment where payment_method = 'pm_paged'");
        }
    }

    @Test
    void aRefusedSearchIsShownAgainWithTheReasonBesideItsField() {
        open(LIST + "?q=order-7&status=failed&from=31.02.2027");
        assertThat(page.getByLabel("From")).hasValue("31.02.2027");
        assertThat(page.getByLabel("From")).hasAccessibleDescription("Must be a day such as 2027-01-31.");
        assertThat(page.getByLabel("Status")).hasValue("failed");

        page.getByLabel("From").fill("2027/2/3");
        page.getByLabel("To", new Page.GetByLabelOptions().setExact(true)).fill("2027-02-01");
        press("Export CSV");

        assertThat(page.locator(".reason")).hasText("Must not be before 2027-02-03.");
        assertThat(page.locator("[name=q]")).hasValue("order-7");
    }

    @Test
    void aSyncSaysWhatCameOfIt() {
        String id = client.payUntil(Order.good(), "succeeded");
        String intent = text(client.read(id), "gateway_reference");
        open(LIST + "/" + id);
        press("Sync with gateway");
        assertThat(notice()).containsText("has been read, and the payment has not changed");

        gateway.outsider("/v1/refunds", "amount=500&payment_intent=" + intent).ok();
        press("Sync with gateway");
        assertThat(notice()).containsText("has been read, and the payment has changed");

        Fault fault = gateway.fault("retrieve", "answer", "html_502");
        press("Sync with gateway");
        assertThat(notice()).containsText("the try failed");
        fault.remove();
        rig.endWaits();
        rig.awaitNoWork();

        rig.execute("update payment set gateway_reference = 'pi_gone' where gateway_reference = ?", intent);
        try {
            press("Sync with gateway");
            assertThat(notice()).containsText("The gateway does not have this payment");
            assertThat(rig.admin("POST", "/admin/v1/payments/" + id + "/sync", null)
                            .text("sync"))
                    .isEqualTo("missing_at_gateway");
        } finally {
            rig.execute("update payment set gateway_reference = ? where gateway_reference = 'pi_gone'", intent);
            rig.execute("delete from finding where gateway_reference = 'pi_gone'");
        }
    }

    @Test
    void aSyncOrARetryThatFindsNothingToDoSaysSo() {
        Order order = Order.good();
        gateway.fault("confirm", "customer", order.customer(), "answer", "429");
        String id = client.payUntil(order, "processing");
        Await.until("its next try is far off", () -> rig.count("""
                        with put_off as (
                            update outbox set due_at = now() + interval '1 hour'
                            where state = 'waiting' and failures > 0 returning 1)
                        select count(*) from put_off""") == 1);
        rig.admin("POST", "/admin/v1/gateway/pause", null).ok();
        open(LIST + "/" + id);
        assertThat(page.locator(".wait"))
                .containsText(Pattern.compile("has failed .*The next try is at .*, in 59 min"));
        assertThat(page.locator(".wait")).isInViewport();

        holdStill();
        rig.endWaits();
        press("Retry now");
        assertThat(notice()).containsText("Nothing was done: no try is waiting");
        press("Sync with gateway");
        assertThat(notice()).containsText("The gateway was not read");
    }

    @Test
    void aCancelThatCameTooLateSaysSoAndARefusedOneStaysOnItsPage() {
        String captured = client.payUntil(Order.manual(), "authorized");
        String authorized = client.payUntil(Order.manual(), "authorized");
        open(LIST + "/" + captured);
        gateway.outsider("/v1/payment_intents/" + text(client.read(captured), "gateway_reference") + "/capture", "")
                .ok();
        press("Cancel payment");
        assertThat(notice()).containsText("The cancel came too late");
        assertThat(page.locator("h1")).containsText("succeeded");

        visit(LIST + "/" + authorized);
        holdStill();
        client.ask("capture", authorized, null).ok();
        press("Cancel payment");
        assertThat(page.locator("#refusal")).hasText("Nothing was done. Its capture has been asked for already.");
        assertThat(page).hasURL(api.adminUrl() + LIST + "/" + authorized);
        assertThat(page.locator("h1")).containsText("$19.99 USD");
    }

    @Test
    void aCustomersOtherPaymentsBeginWithTheSameReferenceAndLinkToAll() {
        Order order = Order.good().with("reference", "invoice-7").with("description", "A year of tea");
        String duplicate = client.payUntil(order, "succeeded");
        for (int i = 0; i < 7; i++) {
            client.pay(Order.good().with("customer", order.customer()));
        }
        String id = client.pay(Order.good().with("customer", order.customer()).with("reference", "invoice-7"));

        open(LIST + "/" + id);

        Locator first = page.locator("#related tr").first();
        assertThat(first).containsText("same reference");
        assertThat(first.locator("a")).hasAttribute("href", LIST + "/" + duplicate);
        page.getByText("Show all").click();
        assertThat(page.locator("tbody tr")).hasCount(9);
        assertThat(page.locator("tbody tr").last()).containsText("invoice-7 A year of tea");
    }

    @Test
    void aScheduledPaymentSaysUntilWhenItWaitsAndAnErasedOneSinceWhen() {
        Instant when = Instant.now().plus(7, ChronoUnit.DAYS).truncatedTo(ChronoUnit.DAYS);
        String id = client.pay(Order.good().with("scheduled_at", when.toString()));
        open(LIST + "/" + id);
        assertThat(page.locator(".wait"))
                .containsText("is scheduled. It goes at " + when.toString().substring(0, 10) + " 00:00:00");

        client.cancel(id).ok();
        client.send("POST", "/v1/payments/" + id + "/erase", null).ok();
        page.reload();

        assertThat(page.locator(".timeline strong"))
                .hasText(new String[] {"Accepted", "Canceled", "Personal text erased"});
        assertThat(page.locator("#details")).containsText(Pattern.compile("Erased\\s*\\d{4}-"));
    }

    @Test
    void aRefundIsMadeOnceHoweverOftenItIsConfirmed() {
        String id = client.payUntil(Order.good().costing(5000, "EUR"), "succeeded");
        String reason = "Complaint " + UUID.randomUUID();
        open(LIST + "/" + id);
        review(" 12,50 € ");
        assertThat(page.locator("main"))
                .containsText(Pattern.compile(id + ".*Left to refund\\s*€50.00 EUR.*€37.50 EUR", Pattern.DOTALL));
        assertThat(refunds(id)).isEmpty();
        Page first = page;
        Page second = page.context().newPage();
        second.navigate(page.url());

        page.getByLabel("Reason").fill(reason);
        button("Refund €12.50 EUR").dblclick();
        assertThat(notice()).containsText("The refund is accepted");
        page.goBack();
        assertThat(page.locator("main")).containsText("This refund was confirmed at");
        page = second;
        press("Refund €12.50 EUR");
        assertThat(notice()).containsText("was not made again");
        assertThat(texts(refunds(id), "reason")).containsExactly(reason);

        first.close();
        review("12.50");
        press("Refund €12.50 EUR");
        assertThat(page.locator(".timeline")).containsText("admin asked for a refund of €12.50 EUR");
        assertThat(texts(refunds(id), "amount")).containsExactly("1250", "1250");
        assertThat(rig.admin("GET", "/admin/v1/audit?subject=" + id, null).body())
                .contains("payment.refund", "made " + text(refunds(id).getFirst(), "id"))
                .doesNotContain("refused: re_")
                .doesNotContain(reason);
    }

    @Test
    void theRestIsTheAmountThatWasConfirmed() {
        String id = client.payUntil(Order.good().costing(5000, "JPY"), "succeeded");
        open(LIST + "/" + id);
        review("");
        client.refund(id, 1000);

        press("Refund ¥5,000 JPY");

        assertThat(page.locator("#refusal")).containsText("must be at most ¥4,000 JPY");
        assertThat(texts(refunds(id), "amount")).containsExactly("1000");
        page.getByText("Back to the payment").click();
        review("");
        press("Refund ¥4,000 JPY");
        assertThat(page.locator("#meaning")).containsText("¥0 JPY left to refund");
    }

    @Test
    void anUnclearAmountAndAReasonThatBlocksTheCardAreNotTakenAtOnce() {
        String id = client.payUntil(Order.good().costing(500_000, "USD"), "succeeded");
        open(LIST + "/" + id);
        review("1,234");
        assertThat(page.getByLabel(AMOUNT)).hasValue("1,234");
        assertThat(page.getByLabel(AMOUNT)).hasAccessibleDescription(Pattern.compile("as 1.234 or as 1234"));
        review("5000.01");
        assertThat(page.locator(".reason")).containsText("at most $5,000.00 USD");

        review("1234");
        page.getByLabel("Reason").fill(" Fraudulent");
        press("Refund $1,234.00 USD");
        assertThat(page.locator(".reason")).containsText("block this card");
        assertThat(page.getByLabel("Block this card")).not().isChecked();
        assertThat(refunds(id)).isEmpty();

        rig.admin("POST", "/admin/v1/gateway/pause", null).ok();
        page.getByLabel("Block this card").check();
        press("Refund $1,234.00 USD");
        assertThat(notice()).containsText("The refund is accepted");
        assertThat(texts(refunds(id), "reason")).containsExactly("Fraudulent");
        // The gateway would block the card of every later test.
        rig.execute("update refund set reason = null where reason = 'Fraudulent'");
    }

    private void review(String amount) {
        page.getByLabel(AMOUNT).fill(amount);
        press("Refund…");
        page.waitForLoadState();
    }

    private List<JsonNode> refunds(String id) {
        return client.list("/v1/payments/" + id + "/refunds");
    }

    private void backdate(String id, String acceptedAt, String succeededAt) {
        rig.execute(
                "update payment set created_at = ?::timestamptz, succeeded_at = ?::timestamptz where id = ?::uuid",
                acceptedAt,
                succeededAt,
                id.substring("pay_".length()));
    }

    private static List<String> idsIn(Download export) throws IOException {
        return Files.readAllLines(export.path()).stream()
                .skip(1)
                .map(line -> line.substring(0, line.indexOf(',')))
                .toList();
    }
}
