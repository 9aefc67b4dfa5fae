package dev.payonce.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One HTTP request. No answer is an {@link UncheckedIOException}. */
public final class Http {
    /** Longer than the longest {@code Prefer: wait}. */
    public static final Duration PATIENT = Duration.ofSeconds(40);

    private static final HttpClient CLIENT = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .executor(Runnable::run)
            .build();

    private static volatile BiConsumer<Request, Reply> observer = (_, _) -> {};

    public record Request(
            String method,
            URI url,
            Map<String, String> headers,
            @Nullable String body) {
        public @Nullable String header(String name) {
            return headers.entrySet().stream()
                    .filter(header -> header.getKey().equalsIgnoreCase(name))
                    .map(Map.Entry::getValue)
                    .findFirst()
                    .orElse(null);
        }
    }

    public record Reply(int status, HttpHeaders headers, String body) {
        public JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }

        /** A member of the body, as text. */
        public String text(String name) {
            return json().path(name).asString();
        }

        public @Nullable String header(String name) {
            return headers.firstValue(name).orElse(null);
        }

        public boolean isSuccess() {
            return status / 100 == 2;
        }

        /** This reply, if it is a 2xx. */
        public Reply ok() {
            if (!isSuccess()) {
                throw new AssertionError("Expected 2xx but got " + status + " " + body);
            }
            return this;
        }
    }

    private Http() {}

    /** From now on, the observer sees each request that {@link #send} gets a reply to, on the sender's thread. */
    public static void observe(BiConsumer<Request, Reply> next) {
        observer = next;
    }

    public static Reply get(URI url) {
        return send("GET", url, null, Map.of(), PATIENT);
    }

    /** A body that is a string is sent as it is, and any other as JSON. */
    public static Reply send(
            String method, URI url, @Nullable Object body, Map<String, String> headers, Duration timeout) {
        String text = body == null || body instanceof String
                ? (String) body
                : JsonMapper.shared().writeValueAsString(body);
        Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.putAll(headers);
        if (text != null) {
            all.putIfAbsent("Content-Type", "application/json");
        }
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(timeout)
                .method(method, text == null ? BodyPublishers.noBody() : BodyPublishers.ofString(text));
        all.forEach(request::setHeader);
        HttpResponse<String> response = exchange(request.build(), BodyHandlers.ofString(UTF_8));
        Reply reply = new Reply(response.statusCode(), response.headers(), response.body());
        observer.accept(new Request(method, url, all, text), reply);
        return reply;
    }

    /** A GET that must succeed, and whose body is too long to keep in memory. The caller closes it. */
    public static BufferedReader stream(URI url, Map<String, String> headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url).timeout(PATIENT);
        headers.forEach(request::setHeader);
        HttpResponse<InputStream> response = exchange(request.build(), BodyHandlers.ofInputStream());
        if (response.statusCode() != 200) {
            throw new AssertionError("Expected 200 but got " + response.statusCode());
        }
        return new BufferedReader(new InputStreamReader(response.body(), UTF_8));
    }

    private static <T> HttpResponse<T> exchange(HttpRequest request, HttpResponse.BodyHandler<T> body) {
        try {
            return CLIENT.send(request, body);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
