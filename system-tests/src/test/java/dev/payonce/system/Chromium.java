package dev.payonce.system;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserContext;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Playwright;
import dev.payonce.rig.Installed;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The machine's own Chromium, kept from every host but loopback. */
final class Chromium implements AutoCloseable {

    private final Playwright playwright =
            Playwright.create(new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
    private final Browser browser = playwright
            .chromium()
            .launch(new BrowserType.LaunchOptions()
                    .setExecutablePath(executable())
                    .setArgs(List.of(
                            "--disable-gpu",
                            "--disable-quic",
                            "--no-proxy-server",
                            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost")));

    /** With no cookies. */
    BrowserContext newProfile() {
        return browser.newContext();
    }

    private static Path executable() {
        String given = System.getenv("CHROMIUM");
        return given == null ? Installed.program("chromium", "chromium-browser", "google-chrome") : Path.of(given);
    }

    @Override
    public void close() {
        playwright.close();
    }
}
