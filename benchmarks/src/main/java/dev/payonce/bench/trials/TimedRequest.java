package dev.payonce.bench.trials;

import dev.payonce.bench.load.JsonApi;
import dev.payonce.rig.Http.Reply;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/**
 * One kind of request whose time is measured.
 *
 * @param expectedText what the answer must contain, so that no figure comes from an empty page
 * @param next makes the next request, and whatever that needs, outside the measured time
 */
record TimedRequest(String name, String expectedText, Supplier<Request> next) {
    /** Headers come as name, value. */
    record Request(JsonApi api, String method, String path, Object body, List<String> headers) {
        Request(JsonApi api, String method, String path, Object body, String... headers) {
            this(api, method, path, body, List.of(headers));
        }

        Reply sendOnce() {
            return api.sendOnce(method, path, body, headers.toArray(String[]::new));
        }

        JsonNode send() {
            return api.send(method, path, body, headers.toArray(String[]::new));
        }
    }

    static TimedRequest get(String name, String expectedText, JsonApi api, Supplier<String> path) {
        return new TimedRequest(name, expectedText, () -> new Request(api, "GET", path.get(), Map.of()));
    }
}
