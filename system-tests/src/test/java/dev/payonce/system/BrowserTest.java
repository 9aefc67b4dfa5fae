package dev.payonce.system;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.ResourceLock;

/**
 * A test of the console in a real browser. It also fails on a script error or a breach of the content security policy.
 * These classes share one Chromium, which only one thread may use at a time, so they take turns and hand on their rig.
 */
@Tag("slow")
@ResourceLock("chromium")
abstract class BrowserTest extends SystemTest {
    private static final double PATIENCE_MILLIS = Integer.getInteger("browser.patience", 30) * 1000.0;
    private static final Chromium CHROMIUM = new Chromium();

    static {
        PlaywrightAssertions.setDefaultAssertionTimeout(PATIENCE_MILLIS);
        Runtime.getRuntime().addShutdownHook(new Thread(CHROMIUM::close));
    }

    /** What the pages have asked in dialogs. */
    final List<String> questions = new ArrayList<>();

    boolean answersYes = true;
    Page page;
    private final List<String> complaints = new ArrayList<>();
    private final List<BrowserContext> profiles = new ArrayList<>();

    @BeforeEach
    void openPage() {
        page = newBrowser();
    }

    @AfterEach
    void closePages() {
        profiles.forEach(BrowserContext::close);
        assertThat(complaints).isEmpty();
    }

    /** The first tab of a browser without cookies. */
    Page newBrowser() {
        BrowserContext profile = CHROMIUM.newProfile();
        profiles.add(profile);
        profile.setDefaultTimeout(PATIENCE_MILLIS);
        profile.onDialog(dialog -> {
            questions.add(dialog.message());
            if (answersYes) {
                dialog.accept();
            } else {
                dialog.dismiss();
            }
        });
        profile.onWebError(error -> complaints.add(error.error()));
        profile.onConsoleMessage(message -> {
            if (message.text().contains("Content Security Policy")) {
                complaints.add(message.text());
            }
        });
        return profile.newPage();
    }

    /** Logs in as the operator of the environment, and shows the page. */
    void open(String path) {
        visit(path);
        logIn(rig.adminPassword());
        assertThat(page).hasURL(api.adminUrl() + path);
        page.waitForLoadState();
    }

    void visit(String path) {
        page.navigate(api.adminUrl() + path);
    }

    void logIn(String password) {
        logIn("admin", password);
    }

    void logIn(String user, String password) {
        page.getByLabel("User").fill(user);
        page.getByLabel("Password").fill(password);
        press("Log in");
    }

    Locator notice() {
        return page.locator("#notice");
    }

    /** Keeps this page as it is, like that of an operator who acts just before its next refresh. */
    void holdStill() {
        page.evaluate("Object.defineProperty(document, 'hidden', { value: true })");
    }

    void press(String button) {
        button(button).click();
    }

    Locator button(String name) {
        return page.getByRole(
                AriaRole.BUTTON, new Page.GetByRoleOptions().setName(name).setExact(true));
    }
}
