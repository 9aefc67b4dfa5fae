package dev.payonce.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.dev.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.regex.Pattern;

/** An operator who is logged in to the console, and also sends HTTP Basic for the admin API. */
final class Browser implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final Pattern CSRF = Pattern.compile("name=\"_csrf\" value=\"([^\"]+)\"");

    private final HttpClient http = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .cookieHandler(new CookieManager())
            .build();
    private final URI admin;
    private final String basic;

    Browser(URI admin, String password) throws IOException {
        this.admin = admin;
        this.basic =
                "Basic " + Base64.getEncoder().encodeToString((Programs.ADMIN_USER + ":" + password).getBytes(UTF_8));
        String token = CSRF.matcher(read("/console/login"))
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
        String form = "username=%s&password=%s&_csrf=%s".formatted(Programs.ADMIN_USER, password, token);
        send(
                        HttpRequest.newBuilder(admin.resolve("/console/login"))
                                .header("Content-Type", "application/x-www-form-urlencoded")
                                .POST(HttpRequest.BodyPublishers.ofString(form)),
                        303)
                .close();
    }

    String read(String path) throws IOException {
        try (InputStream body = open(path)) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }

    InputStream open(String path) {
        return send(HttpRequest.newBuilder(admin.resolve(path)).header("Authorization", basic), 200);
    }

    private InputStream send(HttpRequest.Builder request, int expected) {
        var response = http.sendAsync(request.timeout(TIMEOUT).build(), HttpResponse.BodyHandlers.ofInputStream())
                .join();
        if (response.statusCode() != expected) {
            throw new BenchException(
                    "%s answered %d; see %s.".formatted(response.uri(), response.statusCode(), Rig.LOG));
        }
        return response.body();
    }

    @Override
    public void close() {
        http.shutdownNow();
    }
}
