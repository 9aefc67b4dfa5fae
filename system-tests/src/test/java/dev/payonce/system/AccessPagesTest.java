package dev.payonce.system;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.APIResponse;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.RequestOptions;
import dev.payonce.dev.process.Ports;
import dev.payonce.rig.Client;
import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Rig.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The console's pages for the login, operators, accounts and keys. */
class AccessPagesTest extends BrowserTest {
    private static final String PASSWORD = "a password of the tests";

    private final String unique = UUID.randomUUID().toString();
    private final List<String> toCancel = new ArrayList<>();

    @BeforeEach
    @AfterEach
    void forgetOperators() {
        toCancel.forEach(client::cancel);
        List.of("operator", "wrong_password").forEach(table -> rig.execute("delete from " + table));
    }

    @Test
    void anAdminAddsChangesAndRemovesAnOperatorWhoseOpenSessionFollows() {
        open("/console/operators");
        Page admin = page;
        page.getByLabel("Name").fill("Night desk");
        page.getByRole(AriaRole.RADIO).nth(1).check();
        page.getByLabel("Password").fill("too short");
        press("Add operator");
        assertThat(page.getByLabel("Password")).hasAccessibleDescription("Must be at least 12 characters.");
        assertThat(page.getByLabel("Name")).hasValue("Night desk");
        page.getByLabel("Password").fill(PASSWORD);
        button("Add operator").dblclick();
        assertThat(page.locator("tbody tr").last()).containsText(Pattern.compile("Night desk\\s*support"));
        page.getByLabel("Name").fill("night DESK");
        page.getByLabel("Password").fill(PASSWORD);
        press("Add operator");
        assertThat(page.getByLabel("Name")).hasAccessibleDescription("Belongs to another operator.");

        page = newBrowser();
        Page desk = page;
        visit("/console/profile");
        logIn("night desk", PASSWORD);
        assertThat(desk.locator("main .badge")).hasText("support");

        page = admin;
        page.getByText("Night desk", new Page.GetByTextOptions().setExact(true)).click();
        page.getByRole(AriaRole.RADIO).first().check();
        press("Save");
        assertThat(page.locator("#notice")).containsText("saved");
        desk.reload();
        assertThat(desk.locator("main .badge")).hasText("viewer");

        press("Remove operator");
        assertThat(page.locator("tbody tr")).hasCount(1);
        desk.reload();
        assertThat(desk.getByLabel("User")).isVisible();
    }

    @Test
    void anOperatorChangesTheirOwnPasswordWithThePresentOne() {
        add("viewer", "viewer", PASSWORD);
        visit("/console/profile");
        logIn("viewer", PASSWORD);

        changePassword("not the present one");
        assertThat(page.getByLabel("Present password")).hasAccessibleDescription("Is wrong.");
        assertThat(page.content()).doesNotContain(PASSWORD);
        changePassword(PASSWORD);

        assertThat(page.getByRole(AriaRole.STATUS)).containsText("Your password is changed");
        logIn("viewer", PASSWORD);
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("wrong");
        assertThat(page.getByLabel("User")).hasValue("viewer");
        logIn("viewer", PASSWORD + " 2");
        assertThat(page.locator("h1")).hasText("Overview");
    }

    @Test
    void eachRoleIsOfferedWhatItMayDoAndNothingElse() {
        String paid = client.payUntil(Order.good(), "succeeded");
        String waiting = client.pay(Order.nextWeek());
        toCancel.add(waiting);
        String account = rig.column("select id from account order by seq desc").getFirst();
        List<String> pages = List.of(
                "",
                "/payments",
                "/payments/" + paid,
                "/payments/" + waiting,
                "/attention",
                "/accounts",
                "/accounts/" + account);
        String path = "/admin/v1/operators/" + add("staff", "viewer", PASSWORD);
        visit("/console");
        logIn("staff", PASSWORD);
        assertThat(page.locator("h1")).hasText("Overview");

        assertThat(offered(pages)).containsExactly("Log out");
        rig.admin("PATCH", path, Map.of("role", "support")).ok();
        Set<String> forSupport = offered(pages);
        assertThat(forSupport)
                .contains("Cancel payment", "Sync with gateway")
                .allMatch(name -> name.matches("(Log out|Cancel|Sync|Retry|Refund).*"));
        rig.admin("PATCH", path, Map.of("role", "finance")).ok();
        assertThat(offered(pages))
                .filteredOn(name -> !forSupport.contains(name))
                .contains("Export CSV")
                .allMatch(name -> name.matches("Export CSV|Mark resolved"));

        // A page that was loaded before the role was lowered still has its buttons.
        visit("/console/payments/" + waiting);
        rig.admin("PATCH", path, Map.of("role", "viewer")).ok();
        press("Cancel payment");
        assertThat(page.locator("#refusal")).containsText("needs the role support");
        assertThat(client.status(waiting)).isEqualTo("pending");
        assertThat(page.request().get(api.adminUrl() + "/console/payments.csv").status())
                .isEqualTo(403);
    }

    @Test
    void aFormThatIsSentTwiceMakesOneAccountAndOneKeyAndShowsThatKey() {
        open("/console/accounts");
        page.getByLabel("Name of a new account").fill(unique);
        String secret = sendAheadOfTheBrowser("Create account");
        button("Create account").dblclick();

        assertThat(page.locator("#secret")).hasText(secret);
        assertThat(button("Copy")).isFocused();
        page.context().grantPermissions(List.of("clipboard-read", "clipboard-write"));
        press("Copy");
        assertThat(button("Copied")).isVisible();
        assertThat(page.evaluate("navigator.clipboard.readText()")).isEqualTo(secret);
        assertThat(rig.count("select count(*) from account where name = ?", unique))
                .isOne();

        page.getByLabel("Name of the key").fill("Reports");
        page.getByRole(AriaRole.CHECKBOX).all().forEach(Locator::uncheck);
        press("Add a key");
        assertThat(page.locator(".reason")).containsText("at least one");
        assertThat(page.getByLabel("Name of the key")).hasValue("Reports");
        page.getByRole(AriaRole.CHECKBOX).first().check();
        secret = sendAheadOfTheBrowser("Add a key");
        press("Add a key");

        assertThat(page.locator("#secret")).hasText(secret);
        assertThat(page.locator("tbody tr")).hasCount(2);
        assertThat(page.locator("tbody tr").last()).containsText(Pattern.compile("Reports[\\s\\S]*active\\s*read\\s"));
        Client reports = rig.client(secret);
        assertThat(reports.send("GET", "/v1/payments", null).status()).isEqualTo(200);
        assertThat(reports.send("POST", "/v1/payments", null).status()).isEqualTo(403);

        page.getByLabel("Name of the account").fill(" ");
        press("Rename");
        assertThat(page.getByLabel("Name of the account")).hasAccessibleDescription("Must not be blank.");
        page.getByLabel("Name of the account").fill("Renamed");
        press("Rename");
        assertThat(page.locator("h1")).hasText("Renamed");
    }

    @Test
    void aFormOutlivesItsSessionAndItsCookies() {
        open("/console/accounts");
        for (boolean cookiesAreGone : List.of(false, true)) {
            String name = unique + " <&> " + cookiesAreGone;
            page.getByLabel("Name of a new account").fill(name);
            rig.execute("update operator_session set expires_at = now()");
            if (cookiesAreGone) {
                page.context().clearCookies();
            }
            press("Create account");
            assertThat(page.getByRole(AriaRole.ALERT)).containsText("nothing was done");

            for (String password : List.of("mistyped", rig.adminPassword())) {
                page.getByLabel("User").fill("admin");
                page.getByLabel("Password").fill(password);
                press("Log in");
                page.waitForLoadState();
            }
            assertThat(page.locator("#refusal")).containsText("Nothing was done. You are logged in again");
            assertThat(page.getByLabel("Name of a new account")).hasValue(name);
            assertThat(rig.count("select count(*) from account where name = ?", name))
                    .isZero();

            press("Create account");
            assertThat(page.locator("h1")).hasText(name);
            assertThat(page.locator("#secret")).isVisible();
            visit("/console/accounts");
        }
    }

    @Test
    void aFormFromAnotherSiteIsNotKeptForAfterTheLogin() {
        APIResponse answer = page.request()
                .post(
                        api.adminUrl() + "/console/gateway/pause/all",
                        form("reason=x").setHeader("Origin", "http://localhost"));

        assertThat(answer.status()).isEqualTo(403);
        assertThat(answer.text()).doesNotContain("<form");
    }

    @Test
    void aSecondTabLogsInTooAndTheFirstKeepsItsForm() {
        visit("/console/audit");
        Page second = page;
        page = second.context().newPage();
        Page first = page;
        open("/console/accounts");
        first.getByLabel("Name of a new account").fill(unique);

        page = second;
        logIn(rig.adminPassword());
        assertThat(second.locator("h1")).hasText("Audit log");

        page = first;
        press("Create account");
        assertThat(first.locator("h1")).hasText(unique);
    }

    /** It is one scenario, since it starts two APIs and a provider. */
    @Test
    void singleSignOnAdmitsOnlyListedOperatorsByTheirVerifiedAddress() {
        int port = Ports.free();
        Node first = rig.add(Role.API, OidcProvider.variables(port));
        Node second = rig.add(Role.API, OidcProvider.variables(port));
        List.of("support", "unverified", "other-nonce", "other-audience", "only-in-user-info")
                .forEach(name -> add(name + "@example.com", "support", ""));
        first.start();
        second.start();

        page.navigate(first.adminUrl() + "/console/audit");
        page.getByText("Use single sign-on").click();
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("did not answer");
        logIn(rig.adminPassword());
        assertThat(page.locator("h1")).hasText("Audit log");

        try (var _ = OidcProvider.start(port, second.adminUrl() + "/console/sso/callback")) {
            signOn(first, second, "Support@Example.com");
            assertThat(page).hasURL(second.adminUrl() + "/console/audit");
            assertThat(page.locator("tbody tr").first())
                    .containsText(Pattern.compile("login[\\s\\S]*single sign-on[\\s\\S]*support@example.com"));
            signOn(first, second, "only-in-user-info@example.com");
            assertThat(page.locator("h1")).hasText("Audit log");

            Map.of(
                            "stranger", "stranger@example.com is not an operator",
                            "unverified", "has not verified",
                            "other-nonce", "refused the login",
                            "other-audience", "refused the login")
                    .forEach((name, reason) -> {
                        signOn(first, second, name + "@example.com");
                        assertThat(page.getByRole(AriaRole.ALERT)).containsText(reason);
                        assertThat(page.context().cookies()).noneMatch(cookie -> cookie.name.equals("payonce_session"));
                    });

            String othersCallback = page.url();
            page.context().clearCookies();
            page.request()
                    .get(
                            second.adminUrl() + "/console/sso",
                            RequestOptions.create().setMaxRedirects(0));
            page.navigate(othersCallback);
            assertThat(page.getByRole(AriaRole.ALERT)).containsText("began in another browser");
        }
        assertThat(logged()).noneMatch(line -> line.contains(OidcProvider.CLIENT_SECRET) || line.contains("eyJ"));
    }

    /** Begins at one API and comes back to the other, as behind a load balancer. */
    private void signOn(Node begin, Node end, String email) {
        page.context().clearCookies();
        page.setExtraHTTPHeaders(Map.of("X-Forwarded-Host", end.adminUrl().getAuthority()));
        page.navigate(begin.adminUrl() + "/console/audit");
        page.getByText("Use single sign-on").click();
        page.getByPlaceholder("Username").fill(email);
        page.getByPlaceholder("Password").fill(OidcProvider.PASSWORD);
        press("Sign in");
    }

    private String add(String name, String role, String password) {
        return rig.admin("POST", "/admin/v1/operators", Map.of("name", name, "role", role, "password", password))
                .ok()
                .text("id");
    }

    private void changePassword(String present) {
        page.getByLabel("Present password").fill(present);
        page.getByLabel("New password").fill(PASSWORD + " 2");
        page.getByLabel("The same again").fill(PASSWORD + " 2");
        press("Change password");
    }

    /** The buttons and links on these pages that need more than reading. */
    private Set<String> offered(List<String> paths) {
        Set<String> names = new TreeSet<>();
        for (String path : paths) {
            visit("/console" + path);
            page.locator("form[method=post] button, [href*='.csv'], [formaction*='.csv'], [href*=refund],"
                            + " [action*=refund] button, [href*='/operators']")
                    .allTextContents()
                    .forEach(name -> names.add(name.strip()));
        }
        return names;
    }

    /** The first click of two, whose answer a browser without JavaScript drops. Returns the key in that answer. */
    private String sendAheadOfTheBrowser(String button) {
        String answer = (String) button(button).evaluate("""
                button => fetch(button.form.action, {method: "POST", body: new URLSearchParams(new FormData(button.form))})
                    .then(answer => answer.text())""");
        return Pattern.compile("payonce_\\p{XDigit}{64}")
                .matcher(answer)
                .results()
                .findFirst()
                .orElseThrow()
                .group();
    }

    private static RequestOptions form(String fields) {
        return RequestOptions.create()
                .setHeader("Content-Type", "application/x-www-form-urlencoded")
                .setData(fields);
    }
}
