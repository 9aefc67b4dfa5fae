package dev.payonce.bench;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Any request to one port of an API. It costs more than {@link Client} does, so single payments go through that. */
record Api(URI url, String authorization) {
    private static final int MAX_TRIES = 10;
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .executor(Runnable::run)
            .build();

    JsonNode get(String path) {
        return send("GET", path, Map.of());
    }

    /** Tries again after a 503, and throws on any other refusal. Headers come as name, value. */
    JsonNode send(String method, String path, Object body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url.resolve(path))
                .timeout(Duration.ofMinutes(1))
                .headers("Authorization", authorization, "Content-Type", "application/json")
                .method(
                        method,
                        method.equals("GET")
                                ? BodyPublishers.noBody()
                                : BodyPublishers.ofByteArray(JsonMapper.shared().writeValueAsBytes(body)));
        if (headers.length > 0) {
            request.headers(headers);
        }
        for (int tries = 1; ; tries++) {
            HttpResponse<byte[]> response =
                    HTTP.sendAsync(request.build(), BodyHandlers.ofByteArray()).join();
            if (response.statusCode() / 100 == 2) {
                return JsonMapper.shared().readTree(response.body());
            }
            if (response.statusCode() != 503 || tries == MAX_TRIES) {
                throw new BenchException(
                        "%s %s got %d; see %s.".formatted(method, path, response.statusCode(), Rig.LOG));
            }
            Pause.of(Duration.ofSeconds(1));
        }
    }

    /** Every page of a list. */
    List<JsonNode> list(String pathWithQuery) {
        List<JsonNode> items = new ArrayList<>();
        for (String cursor = ""; cursor != null; ) {
            JsonNode page = get(pathWithQuery + "&limit=1000" + cursor);
            page.path("data").forEach(items::add);
            cursor = page.path("next_cursor").isNull()
                    ? null
                    : "&cursor=" + page.path("next_cursor").asString();
        }
        return items;
    }
}
