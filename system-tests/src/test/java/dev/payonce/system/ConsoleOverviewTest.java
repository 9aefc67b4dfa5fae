package dev.payonce.system;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.ColorScheme;
import com.microsoft.playwright.options.RequestOptions;
import dev.payonce.rig.Await;
import dev.payonce.rig.Order;
import dev.payonce.rig.Receiver;
import dev.payonce.rig.Rig.Role;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What the console says about pauses, outages and findings, and what holds for all of its pages. */
class ConsoleOverviewTest extends BrowserTest {
    private static final String ATTENTION = "/console/attention";
    private static final String GATEWAY = "/admin/v1/gateway";
    private static final String LONG_NAME = "Northern-Hemisphere-Tea-and-Coffee-Subscriptions-".repeat(4);
    private static final String PASSWORD = "a password of the tests";

    @Test
    void anOutageIsNamedWithItsReasonAndAgeOnEveryPageThatItExplains() {
        gateway.fault("create", "answer", "html_502");
        List<String> stuck = client.payMany(12);
        awaitGatewayState("down");
        rig.execute("update lane set down_since = now() - interval '5 minutes'");
        String waiting = client.pay(Order.good().with("priority", "bulk").with("batch", "stuck"));
        Pattern outage = Pattern.compile("The gateway is down.*5 min.*", Pattern.DOTALL);

        open("/console");
        assertThat(page.locator(".delay")).containsText(outage);
        assertThat(page.locator(".delay")).containsText("502");
        assertThat(page.locator(".batch")).containsText("The gateway is down");
        visit("/console/payments");
        assertThat(page.locator(".delay")).containsText(outage);
        for (String id : List.of(stuck.getFirst(), waiting)) {
            visit("/console/payments/" + id);
            assertThat(page.locator(".wait")).containsText(outage);
        }
        visit(ATTENTION);
        assertThat(page.locator("main")).containsText(outage);
        gateway.heal();
        rig.endWaits();
    }

    @Test
    void aFewStuckPaymentsCountAsWaitingSinceTheirFirstFailure() {
        Order order = Order.good();
        gateway.fault("create", "customer", order.customer(), "answer", "html_502");
        String id = client.pay(order);
        Await.until("its next try is far off", () -> rig.count("""
                        with put_off as (
                            update outbox set due_at = now() + interval '1 hour', failures = 50
                            where state = 'waiting' and failures > 0 returning 1)
                        select count(*) from put_off""") == 1);
        rig.execute(
                "update failed_try set tried_at = tried_at - interval '3 hours' where subject in (select id from outbox)");

        open("/console");
        assertThat(page.locator(".tiles")).containsText(Pattern.compile("Oldest waiting\\s*3 h"));
        visit(ATTENTION);
        assertThat(item(id)).containsText(Pattern.compile("3 h 0 min ago.\\s*50 tries in a row"));
        gateway.heal();
        rig.endWaits();
    }

    @Test
    void aRelayThatPublishesNothingIsNamed() {
        relay.stop();
        String id = client.pay(Order.good());
        rig.execute("update outbox set due_at = now() - interval '2 minutes'");
        rig.execute("update bucket set refilled_at = now() - interval '1 hour'");
        rig.execute("update lane set pace_changed_at = null");

        open("/console/payments/" + id);
        assertThat(page.locator(".wait"))
                .containsText(Pattern.compile("Nothing is being queued.*2 min.*until a relay runs", Pattern.DOTALL));
        visit(ATTENTION);
        assertThat(page.locator("main")).containsText("Nothing is being queued");
    }

    @Test
    void eachPauseIsAskedAboutShownAndEndedByItself() {
        open("/console");
        answersYes = false;
        page.getByLabel("Reason to pause bulk").fill("Wrong prices");
        page.getByLabel("Reason to pause bulk").press("Enter");
        assertThat(questions).containsExactly("Pause the bulk payments of every account?");
        assertThat(text(gatewayStatus(), "paused")).isEqualTo("false");

        answersYes = true;
        press("Pause bulk");
        assertThat(notice()).containsText("Bulk payments are paused");
        rig.execute("update lane set bulk_paused_at = now() - interval '2 hours' where bulk_paused");
        page.getByLabel("Reason to pause everything").fill("Fire drill");
        press("Pause all");
        assertThat(page.locator(".delay")).containsText(new Pattern[] {
            Pattern.compile("All money movement is paused.*s:\\s*Fire drill", Pattern.DOTALL),
            Pattern.compile("Bulk payments are paused.*2 h 0 min:\\s*Wrong prices", Pattern.DOTALL)
        });
        String bulk = client.pay(Order.good().with("priority", "bulk"));
        String interactive = client.pay(Order.good());

        press("Resume all");
        assertThat(notice()).containsText("Bulk payments stay paused");
        client.awaitStatus(interactive, "succeeded");
        visit("/console/payments/" + bulk);
        assertThat(page.locator(".wait")).containsText("Wrong prices. That lasts until an operator resumes");
        visit(ATTENTION);
        assertThat(item("Bulk payments are paused")).containsText("Wrong prices");

        visit("/console");
        holdStill();
        rig.admin("POST", GATEWAY + "/resume", Map.of("priority", "bulk")).ok();
        client.awaitStatus(bulk, "succeeded");
        rig.admin("POST", GATEWAY + "/pause", Map.of("priority", "bulk", "reason", "Wrong dates"))
                .ok();
        rig.admin("POST", GATEWAY + "/pause", Map.of("priority", "bulk", "reason", "Deploy"))
                .ok();
        press("Resume bulk");
        assertThat(page.locator("#refusal")).containsText("another has begun");
        press("Resume bulk");
        assertThat(notice()).hasText("The pause has ended.");
        assertThat(questions.getLast()).endsWith("Wrong dates; Deploy");
    }

    @Test
    void aBatchIsPausedAndThenTimedByItsPaceSinceTheResume() {
        rig.admin("POST", GATEWAY + "/pause", Map.of("priority", "bulk")).ok();
        client.pay(Order.good().with("batch", "paced").with("priority", "bulk"));
        client.pay(Order.good().with("batch", "paced").with("priority", "bulk"));
        rig.execute("update outbox set due_at = now() + interval '1 hour'");
        rig.execute("update payment set created_at = now() - interval '10 minutes' where batch = 'paced'");
        try {
            open("/console");
            assertThat(page.locator(".batch")).containsText("Paused");
            press("Resume bulk");
            assertThat(notice()).hasText("The pause has ended.");

            // One has ended in the 5 s since, so the other two take 10 s. By the last 30 s they would take a minute.
            rig.execute("update lane set pace_changed_at = pace_changed_at - interval '5 seconds'");
            rig.execute("""
                    insert into batch_outcome (account_seq, status, amount, batch, currency, failure_code)
                    select account_seq, 'succeeded', 1, batch, currency, '' from payment where batch = 'paced' limit 1""");
            page.reload();
            assertThat(page.locator(".batch")).containsText("left");
            String shown = page.locator(".batch").textContent().replaceFirst("(?s).*about (\\d+) s left.*", "$1");
            long measured = rig.count(
                    "select ceil(extract(epoch from now() - pace_changed_at)) from lane where name = 'payments'");

            assertThat(shown).matches("\\d+");
            assertThat(Long.parseLong(shown)).isBetween(10L, 2 * measured);
        } finally {
            rig.endWaits();
        }
    }

    @Test
    void aPartThatIsNotRefreshedSaysSoAndADismissedDialogHoldsNothing() {
        String id = client.pay(Order.nextWeek());
        open("/console/payments/" + id);
        answersYes = false;
        press("Cancel payment");
        client.cancel(id).ok();
        assertThat(page.locator("h1")).containsText("canceled");

        visit("/console");
        page.locator(".big").first().selectText();
        assertThat(page.locator("#live")).hasText("Partly held");
        assertThat(page.locator("#held")).isVisible();
        page.evaluate("getSelection().removeAllRanges()");
        assertThat(page.locator("#live")).hasText("Live");
        assertThat(page.locator("#held")).isHidden();
    }

    @Test
    void aResolvedFindingStaysResolvedUntilItsFactsChange() {
        Instant start = Instant.now().minusSeconds(1);
        String id = client.payUntil(Order.good(), "succeeded");
        String intent = text(client.read(id), "gateway_reference");
        gateway.outsider("/v1/refunds", "amount=500&payment_intent=" + intent).ok();
        rig.execute("update payment set amount = 2000 where gateway_reference = ?", intent);
        try {
            rig.reconcile(start, false);
            open(ATTENTION);
            for (String detail :
                    List.of("A refund of $5.00 USD was made", "for $19.99 USD, and the payment for $20.00 USD")) {
                item(id).filter(having(detail)).getByText("Mark resolved").dblclick();
                assertThat(item(id).filter(having(detail))).hasCount(0);
                assertThat(notice()).hasText("The finding is marked as resolved.");
            }

            List<JsonNode> again = rig.reconcile(start, false)
                    .path("findings")
                    .valueStream()
                    .filter(finding -> text(finding, "payment_id").equals(id))
                    .toList();
            assertThat(texts(again, "resolved_at")).hasSize(2).doesNotContain("");
            page.reload();
            assertThat(item(id)).hasCount(0);

            rig.execute("update payment set amount = 2100 where gateway_reference = ?", intent);
            rig.reconcile(start, false);
            page.reload();
            assertThat(item(id)).containsText("the payment for $21.00 USD");
        } finally {
            rig.execute("update payment set amount = 1999 where gateway_reference = ?", intent);
            rig.execute("update finding set resolved_at = now()");
        }
    }

    @Test
    void aFailingEndpointShowsAllItsFailuresSinceTheFirst() {
        try (Receiver receiver = new Receiver()) {
            receiver.answering(Receiver.status(500));
            receiver.subscribe(client);
            String endpoint = text(client.list("/v1/webhook-endpoints").getFirst(), "id");
            client.pay(Order.good());
            String failing = "from endpoint where secret is not null";
            Await.until("it has failed", () -> rig.count("select failed_tries " + failing) > 0);
            rig.execute("update endpoint set failing_since = failing_since - interval '3 hours'");
            Await.until("it has failed 8 times", () -> {
                rig.endWaits();
                return rig.count("select failed_tries " + failing) >= 8;
            });
            client.send("POST", "/v1/webhook-endpoints/" + endpoint + "/rotate-secret", null)
                    .ok();

            open(ATTENTION);

            assertThat(item("we_")).containsText(Pattern.compile("3 h 0 min ago.\\s*(8|9|\\d\\d+) tries in a row"));
        }
    }

    @Test
    void aFormThatIsSentTwiceTakesEffectOnceEvenAtAnotherApi() {
        open("/console");
        page.getByLabel("Requests a second").fill("many");
        press("Set rate");
        assertThat(page.getByLabel("Requests a second")).hasValue("many");
        assertThat(page.getByLabel("Requests a second")).hasAccessibleDescription(Pattern.compile("whole number"));

        page.getByLabel("Requests a second").fill("4321");
        String form = (String) button("Set rate").evaluate("b => new URLSearchParams(new FormData(b.form)).toString()");
        var sending = RequestOptions.create()
                .setHeader("Content-Type", "application/x-www-form-urlencoded")
                .setData(form)
                .setMaxRedirects(0);
        List<String> answers = rig.nodes(Role.API).stream()
                .map(node -> page.request().post(node.adminUrl() + "/console/gateway/rate", sending))
                .map(answer -> answer.headers().get("location"))
                .toList();
        rig.execute("update sent_form set sent_at = now() - interval '1 minute'");
        press("Set rate");

        assertThat(answers).containsExactly("/console?done=rate_set", "/console?done=rate_set");
        assertThat(notice()).containsText("had been sent already");
        assertThat(rig.count("select count(*) from audit where detail = '4321 a second'"))
                .isOne();
    }

    /** With {@code -Dscreenshots=FOLDER} it also takes a picture of each page, wide and narrow, light and dark. */
    @Test
    void everyPageFitsAPhoneAndALongNameSqueezesNothing() {
        Map<String, String> pages = pagesWithLongNames();
        visit("/console/login");
        inspect("login");
        open("/console");
        pages.forEach((name, path) -> {
            visit(path);
            inspect(name);
        });
        visit(pages.get("payment"));
        page.getByLabel("Amount to refund").fill("1,234");
        press("Refund…");
        assertThat(page.locator(".reason")).isVisible();
        inspect("refund-refused");
        page.getByLabel("Amount to refund").fill("5");
        press("Refund…");
        assertThat(page.locator("h1")).containsText("Refund");
        inspect("refund");
        page = newBrowser();
        visit("/console/profile");
        logIn(LONG_NAME, PASSWORD);
        assertThat(page.locator("main .badge")).hasText("support");
        inspect("profile-with-password");
        rig.execute("delete from operator");
        rig.execute("update finding set resolved_at = now()");
    }

    private Map<String, String> pagesWithLongNames() {
        String operator = rig.admin(
                        "POST",
                        "/admin/v1/operators",
                        Map.of("name", LONG_NAME, "role", "support", "password", PASSWORD))
                .text("id");
        String account = rig.admin("POST", "/admin/v1/accounts", Map.of("name", LONG_NAME))
                .text("id");
        Instant start = Instant.now().minusSeconds(1);
        Order order = Order.manual()
                .costing(10_000, "USD")
                .with("reference", "invoice-7")
                .with("description", LONG_NAME);
        client.payUntil(
                Order.of(Order.DECLINED_CARD).with("customer", order.customer()).with("reference", "invoice-7"),
                "failed");
        String id = client.payUntil(order.with("metadata", Map.of("plan", "yearly")), "authorized");
        client.ask("capture", id, Map.of("amount", 3000)).ok();
        client.awaitStatus(id, "succeeded");
        gateway.outsider("/v1/refunds", "amount=500&payment_intent=" + text(client.read(id), "gateway_reference"))
                .ok();
        rig.reconcile(start, false);
        rig.admin("POST", GATEWAY + "/pause", Map.of("priority", "bulk", "reason", "Checking the prices"))
                .ok();
        String waiting = client.pay(Order.good().with("priority", "bulk").with("batch", "renewals"));
        Map<String, String> pages = new LinkedHashMap<>();
        for (String section : List.of("payments", "attention", "accounts", "operators", "profile", "audit")) {
            pages.put(section, "/console/" + section);
        }
        pages.put("overview", "/console");
        pages.put("payment", "/console/payments/" + id);
        pages.put("payment-waiting", "/console/payments/" + waiting);
        pages.put("account", "/console/accounts/" + account);
        pages.put("operator", "/console/operators/" + operator);
        pages.put("search-refused", "/console/payments?from=31.1.");
        pages.put("not-found", "/console/nowhere");
        return pages;
    }

    private void inspect(String name) {
        String folder = System.getProperty("screenshots");
        for (int width : List.of(320, 1280)) {
            page.setViewportSize(width, 800);
            if (folder != null) {
                for (ColorScheme scheme : List.of(ColorScheme.DARK, ColorScheme.LIGHT)) {
                    page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(scheme));
                    Path file = Path.of(
                            folder,
                            "%s-%d-%s.png".formatted(name, width, scheme).toLowerCase(Locale.ROOT));
                    page.screenshot(
                            new Page.ScreenshotOptions().setFullPage(true).setPath(file));
                }
            }
            assertThat(page.evaluate("""
                    () => [...document.querySelectorAll("html, nav, .card, td")]
                        .filter(e => e.matches("td") ? e.offsetWidth > 0 && e.offsetWidth < 70 && e.innerText.length > 20
                                                     : e.scrollWidth > e.clientWidth + 1)
                        .map(e => e.outerHTML.slice(0, 80)).join()"""))
                    .as("What is cut or squeezed on %s at %d px", name, width)
                    .isEqualTo("");
        }
    }

    private Locator item(String text) {
        return page.locator(".items > li").filter(having(text));
    }

    private static Locator.FilterOptions having(String text) {
        return new Locator.FilterOptions().setHasText(text);
    }
}
