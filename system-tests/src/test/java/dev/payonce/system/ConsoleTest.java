package dev.payonce.system;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.Cookie;
import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Http;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Receiver;
import dev.payonce.rig.Rig.Role;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The console's login, search, export and actions. */
class ConsoleTest extends BrowserTest {
    @Test
    void aLoginLeadsOnHoldsAtEveryApiAndEndsForGood() {
        page.navigate(api.adminUrl() + "/console/audit");
        logIn(client.apiKey());
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("wrong");
        logIn(rig.adminPassword());
        assertThat(page.locator("h1")).hasText("Audit log");
        assertThat(page.locator("tbody tr").first()).containsText("login");

        // Cookies know no ports, so this is what a load balancer does.
        page.navigate(rig.nodes(Role.API).getLast().adminUrl() + "/console/accounts");
        assertThat(page.locator("h1")).hasText("Accounts");

        List<Cookie> stolen = page.context().cookies();
        press("Log out");
        assertThat(page.getByLabel("Password")).isVisible();
        page.context().addCookies(stolen);
        page.navigate(api.adminUrl() + "/console");
        assertThat(page.getByLabel("Password")).isVisible();
    }

    @Test
    void nothingButALoginAndItsOwnFormsOpensIt() {
        Reply withKey = new Client(List.of(api.adminUrl()), client.apiKey()).send("GET", "/console/payments.csv", null);
        assertThat(withKey.status()).isEqualTo(303);
        assertThat(withKey.header("Content-Security-Policy")).startsWith("default-src 'none'");
        Reply atClientPort = client.send("GET", "/console/login", null);
        assertThat(atClientPort.status()).isEqualTo(404);
        assertThat(client.send("GET", "/v1/payments", null).header("X-Frame-Options"))
                .isNull();
        assertThat(Http.send(
                                "GET",
                                api.adminUrl().resolve("/console/login"),
                                null,
                                Map.of("X-Forwarded-Proto", "https"),
                                Http.PATIENT)
                        .header("Set-Cookie"))
                .contains("Secure", "HttpOnly");

        page.navigate(api.adminUrl() + "/console/login?next=//127.0.0.1/elsewhere");
        logIn(rig.adminPassword());
        assertThat(page).hasURL(api.adminUrl() + "/console");
        assertThat(page.request()
                        .post(api.adminUrl() + "/console/gateway/pause/all")
                        .status())
                .isEqualTo(403);
        assertThat(rig.admin("GET", "/admin/v1/gateway", null).text("state")).isEqualTo("running");
        Map.of(
                        "/admin/v1/accounts", 401,
                        "/console/nowhere", 404,
                        "/console/payments/pay_0", 404,
                        "/console/payments?q=%00", 400,
                        "/console/payments?q=%FF", 400,
                        "/console/payments?from=2027-02-30", 400,
                        "/console/payments?cursor=x", 400,
                        "/console/payments;x", 400)
                .forEach((path, status) -> assertThat(
                                page.request().get(api.adminUrl() + path).status())
                        .as(path)
                        .isEqualTo(status));
    }

    @Test
    void oneBoxFindsAPaymentByAnyOfItsNames() {
        String unique = UUID.randomUUID().toString();
        Order order = Order.good()
                .costing(5400, "JPY")
                .with("reference", "réf " + unique)
                .with("batch", "batch/" + unique)
                .with("unique_key", "invoice-" + unique);
        String id = client.payUntil(order, "succeeded");
        client.payUntil(Order.good(), "succeeded");
        JsonNode refund = client.awaitRefund(
                client.refund(id, "refund-" + unique, Map.of("amount", 400)).text("id"), "succeeded");
        open("/console/payments");

        for (String name : List.of(
                id,
                order.key(),
                order.customer(),
                "réf " + unique,
                "batch/" + unique,
                "invoice-" + unique,
                "refund-" + unique,
                text(client.read(id), "gateway_reference"),
                text(refund, "id"),
                text(refund, "gateway_reference"),
                text(client.timeline(id).getFirst(), "id"))) {
            search(" \u00a0" + name + "\u200b ");
            assertThat(page.locator("tbody a")).hasAttribute("href", "/console/payments/" + id);
        }
        assertThat(page.locator("tbody tr")).containsText("¥5,400 JPY");

        page.getByLabel("Status").selectOption("failed");
        press("Search");
        assertThat(page.locator("main")).containsText("No payment matches");
    }

    @Test
    void aPaymentsPageShowsASecondChargeThatAReconciliationFound() {
        Instant start = Instant.now();
        String id = client.payUntil(Order.good(), "succeeded");
        String form =
                "amount=1999&currency=usd&payment_method=pm_card_visa&capture_method=manual&confirm=true&metadata[payonce_id]=";
        String second = gateway.outsider("/v1/payment_intents", form + id).text("id");
        rig.reconcile(start, false);
        gateway.outsider("/v1/payment_intents/" + second + "/cancel", "").ok();

        open("/console/payments/" + id);

        assertThat(page.locator(".timeline .bad"))
                .containsText(Pattern.compile("duplicate.*" + second, Pattern.DOTALL));
        rig.execute("update finding set resolved_at = now()");
    }

    @Test
    void theTimelineShowsEachFailedTryRefundAndDelivery() {
        try (Receiver receiver = new Receiver()) {
            receiver.subscribe(client);
            Order order = Order.good();
            gateway.fault("create", "customer", order.customer(), "answer", "html_502", "times", 2);
            String id = client.payUntil(order, "succeeded");
            client.awaitRefund(client.refund(id, 500), "succeeded");
            rig.awaitNoWork();

            open("/console/payments/" + id);
            press("Sync with gateway");

            assertThat(page.locator(".timeline strong")).containsText(new String[] {
                "Accepted",
                "A try failed",
                "A try failed",
                "Succeeded",
                "Refund of $5.00 USD succeeded",
                "admin asked for a sync"
            });
            assertThat(page.locator(".timeline .warn").first())
                    .containsText(Pattern.compile("create: .*502.*Next try at \\d"));
            assertThat(page.locator(".badge.delivered")).hasCount(receiver.requests());
            assertThat(page.locator("main")).containsText("refund.succeeded");
        }
    }

    @Test
    void aWaitingPaymentIsRetriedOrCanceled() {
        Order order = Order.good();
        Fault fault = gateway.fault("create", "customer", order.customer(), "answer", "html_502");
        String failing = client.payUntil(order, "processing");
        Await.until("its next try is far off", () -> rig.count("""
                        with put_off as (
                            update outbox set due_at = now() + interval '1 hour', failures = 5
                            where state = 'waiting' returning 1)
                        select count(*) from put_off""") == 1);
        fault.remove();
        open("/console/attention");
        page.locator("li", new Page.LocatorOptions().setHasText(failing))
                .getByRole(AriaRole.BUTTON)
                .click();
        assertThat(page.locator("h1")).containsText("succeeded");

        String scheduled = client.pay(Order.nextWeek());
        page.navigate(api.adminUrl() + "/console/payments/" + scheduled);
        press("Cancel payment");
        assertThat(page.locator("h1")).containsText("canceled");
    }

    @Test
    void anOperatorReleasesARestoreAcceptsAKeyAndSendsARefundAgain() {
        String paid = client.payUntil(Order.good(), "succeeded");
        gateway.fault("refund", "answer", "stored_500", "effect", "skip", "times", 1);
        String refund = client.refund(paid, 500);
        client.awaitRefund(refund, "unknown");
        try {
            // It holds the payments of the next hour, which stand for those from before a loss.
            rig.execute("""
                    insert into restore (status, lost_from, accepted_before, reason, adopted, held)
                    values ('held', '2027-01-02 03:04:05Z', now() + interval '1 hour', 'A drill.', 1, 2)""");
            String unwanted = client.pay(Order.good());
            String wanted = client.pay(Order.good());
            rig.execute("insert into gateway_problem (kind, reason) values ('key', 'It cannot see pi_1.')");

            open("/console");
            assertThat(page.locator(".note.bad")).containsText(new String[] {"are held", "It cannot see pi_1."});
            page.navigate(api.adminUrl() + "/console/payments/" + unwanted);
            assertThat(page.locator(".wait")).containsText("This payment is held");
            press("Cancel payment");
            assertThat(page.locator("h1")).containsText("canceled");
            page.navigate(api.adminUrl() + "/console/attention");
            assertThat(page.locator("main"))
                    .containsText(
                            Pattern.compile(
                                    "after 2027-01-02 03:04:05[\\s\\S]*1 confirmed intent [\\s\\S]*2 payments[\\s\\S]*key revocations"));
            assertThat(client.status(wanted)).isIn("pending", "processing");

            press("Release");
            client.awaitStatus(wanted, "succeeded");
            press("Accept this key");
            assertThat(page.locator("#notice")).containsText("The key is accepted");
            press("Send again");
            assertThat(page.locator(".timeline")).containsText("admin asked to send refund");
            client.awaitRefund(refund, "succeeded");
        } finally {
            rig.execute("delete from restore where reason = 'A drill.'");
            rig.execute("delete from gateway_problem where kind = 'key'");
        }

        assertThat(questions).hasSize(4);
        assertThat(rig.admin("GET", "/admin/v1/audit?limit=3", null).json().path("data"))
                .extracting(entry -> text(entry, "via") + " " + text(entry, "action") + " " + text(entry, "result"))
                .containsExactly(
                        "console refund.resend done",
                        "console gateway.accept_key done",
                        "console restore.release done");
    }

    @Test
    void aBatchsTimeLeftLastsUntilItsScheduledPayments() {
        client.payUntil(Order.good().with("batch", "spread out"), "succeeded");
        String id = client.pay(Order.nextWeek().with("batch", "spread out"));

        open("/console");

        assertThat(page.locator("#batches"))
                .containsText(Pattern.compile("about (6 d 23|7 d 0) h left[\\s\\S]*1 of 2 done"));
        client.cancel(id).ok();
    }

    @Test
    void aPauseDelaysPaymentsUntilTheResume() {
        open("/console");
        page.getByLabel("Reason to pause everything").fill("Fire drill");
        press("Pause all");
        assertThat(page.locator("#state")).containsText("paused");

        String id = client.pay(Order.good().with("batch", "held back"));
        assertThat(page.locator("#batches")).containsText(Pattern.compile("held back[\\s\\S]*0 of 1 done"));
        assertThat(client.status(id)).isEqualTo("pending");

        press("Resume all");
        client.awaitStatus(id, "succeeded");
        page.reload();
        assertThat(page.locator("#state")).containsText("running");
        assertThat(page.locator(".chart rect.good").first()).isAttached();
        page.navigate(api.adminUrl() + "/console/audit");
        assertThat(page.locator("tbody tr")).containsText(new String[] {"gateway.resume", "Fire drill"});
    }

    @Test
    void aClientsTextStaysTextOnPagesAndInTheExport() throws IOException {
        String markup = "<img src=x onerror=\"document.title='x'\"><b>bold</b>, \"é\"";
        Order order = Order.good()
                .with("description", markup)
                .with("reference", "=1+1")
                .with("metadata", Map.of(markup, markup));
        String id = client.payUntil(order, "succeeded");

        open("/console/payments/" + id);
        assertThat(page.getByText(markup)).hasCount(3);
        assertThat(page.locator("main img, main b")).hasCount(0);
        search(id);
        assertThat(page.getByText(markup)).isVisible();

        Path file = page.waitForDownload(() -> press("Export CSV")).path();
        assertThat(Files.readAllLines(file))
                .satisfiesExactly(
                        head -> assertThat(head).startsWith("\uFEFFid,created_at_utc,"),
                        line -> assertThat(line)
                                .startsWith(id)
                                .contains(",19.99,USD,", ",\"'=1+1\",\"" + markup.replace("\"", "\"\"") + "\","));
    }

    @Test
    void anAmountOver32BitsIsShownAndExportedWhole() {
        Map<String, Object> body =
                Map.of("amount", 900_000_000_001L, "currency", "IDR", "payment_method", Order.GOOD_CARD);
        String id = client.send("POST", "/v1/payments", body, "Idempotency-Key", "k", "Prefer", "wait=30")
                .text("id");
        client.refund(id, "r", Map.of("amount", 500_000_000_000L), "Prefer", "wait=30")
                .ok();

        open("/console/payments/" + id);

        assertThat(page.locator("h1")).containsText("9,000,000,000.01 IDR");
        assertThat(page.locator(".timeline")).containsText("5,000,000,000.00 IDR refunded in all");
        assertThat(page.request()
                        .get(api.adminUrl() + "/console/payments.csv?q=" + id)
                        .text())
                .contains(",9000000000.01,IDR,9000000000.01,5000000000.00,");
    }

    @Test
    void aLongListIsPagedAndExportedWholeOrNotAtAll() {
        String batch = UUID.randomUUID().toString();
        rig.execute("""
                insert into payment (id, fingerprint, account_seq, api_key_seq, amount, status, bulk, manual, currency,
                    idempotency_key, payment_method, batch)
                select gen_random_uuid(), gen_random_uuid(), account_seq, seq, n, 'canceled', false, false, 'JPY', n, 'pm', ?
                from api_key, generate_series(1, 2500) n where secret_hash = sha256(?::text::bytea) order by n
                """, batch, client.apiKey());
        try {
            open("/console/payments?q=" + batch);
            page.getByText("Older").click();
            assertThat(page.locator("tbody tr").first()).containsText("¥2,450 JPY");

            String export = api.adminUrl() + "/console/payments.csv?q=" + batch;
            assertThat(page.request().get(export).text().lines()).hasSize(2501).doesNotHaveDuplicates();

            rig.execute("update payment set currency = 'unreadable' where batch = ? and amount = 1", batch);
            assertThatThrownBy(() -> page.request().get(export)).hasMessageContaining("aborted");
        } finally {
            rig.execute("delete from payment where batch = ?", batch);
        }
    }

    @Test
    void aKeyIsShownOnceAndCanBeRevoked() {
        open("/console/accounts");
        page.getByLabel("Name of a new account").fill("Café");
        press("Create account");
        Client made = rig.client(page.locator("#secret").textContent());
        assertThat(made.send("GET", "/v1/payments", null).status()).isEqualTo(200);

        page.reload();
        assertThat(page.locator("#secret")).hasCount(0);
        press("Revoke");
        assertThat(page.locator("tbody")).containsText("revoked");
        Await.until(
                "the key is refused",
                () -> made.send("GET", "/v1/payments", null).status() == 401);
    }

    /** By keyboard alone. */
    private void search(String text) {
        page.keyboard().press("/");
        page.keyboard().insertText(text);
        Locator box = page.getByRole(AriaRole.SEARCHBOX);
        box.press("Enter");
        assertThat(box).hasAttribute("value", text);
        page.waitForLoadState();
    }
}
