package dev.payonce.rig;

import static java.net.URLEncoder.encode;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.payonce.dev.parts.Programs;
import dev.payonce.rig.Http.Reply;
import java.io.BufferedReader;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The client API, the admin API or the console of one API service.
 *
 * @param credentials the header that authenticates each request
 */
public record Api(URI url, Map<String, String> credentials) {
    private static final Pattern CSRF_TOKEN = Pattern.compile("name=\"_csrf\" value=\"([^\"]+)\"");

    public static Api client(URI url, String apiKey) {
        return new Api(url, Map.of("Authorization", "Bearer " + apiKey));
    }

    public static Api admin(URI adminUrl, String password) {
        return admin(adminUrl, Programs.ADMIN_USER, password);
    }

    public static Api admin(URI adminUrl, String name, String password) {
        String login = Base64.getEncoder().encodeToString((name + ":" + password).getBytes(UTF_8));
        return new Api(adminUrl, Map.of("Authorization", "Basic " + login));
    }

    public static Api console(URI adminUrl, String password) {
        return console(adminUrl, Programs.ADMIN_USER, password);
    }

    public static Api console(URI adminUrl, String name, String password) {
        return new Api(adminUrl, Map.of("Cookie", cookies(logIn(adminUrl, name, password))));
    }

    /** Sends the console's login form as a browser would. */
    public static Reply logIn(URI adminUrl, String name, String password) {
        URI login = adminUrl.resolve("/console/login");
        Reply form = Http.get(login).ok();
        Matcher token = CSRF_TOKEN.matcher(form.body());
        if (!token.find()) {
            throw new AssertionError("The login form has no CSRF token.");
        }
        return Http.send(
                "POST",
                login,
                "username=%s&password=%s&_csrf=%s"
                        .formatted(encode(name, UTF_8), encode(password, UTF_8), token.group(1)),
                Map.of("Content-Type", "application/x-www-form-urlencoded", "Cookie", cookies(form)),
                Http.PATIENT);
    }

    /** The items of every page of a list. {@code get} reads one page. */
    public static List<JsonNode> allPages(String path, Function<String, JsonNode> get) {
        List<JsonNode> items = new ArrayList<>();
        String first = path + (path.contains("?") ? "&" : "?") + "limit=1000";
        for (String next = first; next != null; ) {
            JsonNode page = get.apply(next);
            page.path("data").forEach(items::add);
            JsonNode cursor = page.path("next_cursor");
            next = cursor.isNull() ? null : first + "&cursor=" + cursor.asString();
        }
        return items;
    }

    /** Sends one request. Headers come as name, value, name, value. */
    public Reply send(Duration timeout, String method, String path, @Nullable Object body, String... headers) {
        Map<String, String> all = new HashMap<>(credentials);
        for (int i = 0; i < headers.length; i += 2) {
            all.put(headers[i], headers[i + 1]);
        }
        return Http.send(method, URI.create(url + path), body, all, timeout);
    }

    public Reply send(String method, String path, @Nullable Object body, String... headers) {
        return send(Http.PATIENT, method, path, body, headers);
    }

    /** The body of a GET that must succeed. */
    public String page(String path) {
        return send("GET", path, null).ok().body();
    }

    /** The same for a body that is too long to keep in memory. The caller closes it. */
    public BufferedReader stream(String path) {
        return Http.stream(URI.create(url + path), credentials);
    }

    /** On the admin API. Returns the new account's API key. */
    public String createAccount(String name) {
        return send("POST", "/admin/v1/accounts", Map.of("name", name)).ok().text("api_key");
    }

    private static String cookies(Reply reply) {
        return reply.headers().allValues("Set-Cookie").stream()
                .map(header -> header.replaceFirst(";.*", ""))
                .collect(joining("; "));
    }
}
