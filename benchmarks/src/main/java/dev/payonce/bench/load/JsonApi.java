package dev.payonce.bench.load;

import dev.payonce.bench.host.BenchException;
import dev.payonce.rig.Api;
import dev.payonce.rig.Await;
import dev.payonce.rig.Http.Reply;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Requests that must succeed. Each costs more CPU than with {@link Connection}, so single payments go through that. */
public record JsonApi(Api api) {
    private static final int MAX_TRIES = 10;
    private static final Duration TIMEOUT = Duration.ofMinutes(1);

    public JsonNode get(String path) {
        return send("GET", path, Map.of());
    }

    /** Every page of a list. */
    public List<JsonNode> list(String path) {
        return Api.allPages(path, this::get);
    }

    /** Tries again after a 429 or a 503, and throws on any other refusal. Headers come as name, value. */
    public JsonNode send(String method, String path, Object body, String... headers) {
        for (int tries = 1; ; tries++) {
            Reply reply = sendOnce(method, path, body, headers);
            if (reply.isSuccess()) {
                return reply.json();
            }
            if ((reply.status() != 429 && reply.status() != 503) || tries == MAX_TRIES) {
                throw BenchException.logged("%s %s got %d".formatted(method, path, reply.status()));
            }
            Await.pause(Duration.ofSeconds(1));
        }
    }

    public Reply sendOnce(String method, String path, Object body, String... headers) {
        return api.send(TIMEOUT, method, path, method.equals("GET") ? null : body, headers);
    }
}
