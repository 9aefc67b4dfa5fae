package dev.payonce.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import org.jspecify.annotations.Nullable;

/**
 * A request to Stripe's API, detached from its connection so that it can take effect later.
 *
 * @param id the object named in the path, or empty
 * @param key the idempotency key, which only a POST has
 * @param apiVersion the {@code Stripe-Version} header, or empty
 * @param origin where a browser reaches the simulator
 */
record StripeRequest(
        Operation operation,
        String resource,
        String id,
        Params params,
        @Nullable String key,
        String apiVersion,
        String origin) {
    private static final int MAX_KEY_LENGTH = 255;

    static StripeRequest parse(FullHttpRequest request, String origin) {
        var uri = new QueryStringDecoder(request.uri());
        var method = request.method().name();
        var path = uri.rawPath().split("/", -1);
        if (path.length < 3 || path.length > 5 || !path[1].equals("v1")) {
            throw unrecognized(method, uri);
        }
        var id = path.length > 3 ? path[3] : "";
        var route = method + " " + path[2] + (path.length > 3 ? "/id" : "") + (path.length > 4 ? "/" + path[4] : "");
        var operation = switch (route) {
            case "POST payment_intents" -> Operation.CREATE;
            case "POST payment_intents/id/confirm" -> Operation.CONFIRM;
            case "POST payment_intents/id/capture" -> Operation.CAPTURE;
            case "POST payment_intents/id/cancel" -> Operation.CANCEL;
            case "POST refunds" -> Operation.REFUND;
            case "POST payment_methods/id/attach" -> Operation.ATTACH;
            case "GET events" -> Operation.EVENTS;
            case "GET payment_intents/id", "GET refunds/id" -> Operation.RETRIEVE;
            case "GET payment_intents", "GET refunds", "GET disputes" -> Operation.LIST;
            default -> throw unrecognized(method, uri);
        };
        boolean post = method.equals("POST");
        var key = post ? request.headers().get("Idempotency-Key") : null;
        if (key != null && key.length() > MAX_KEY_LENGTH) {
            throw ApiError.invalid("An idempotency key can have 255 characters at most.")
                    .raise();
        }
        var params = Params.parse(post ? request.content().toString(UTF_8) : uri.rawQuery());
        return new StripeRequest(
                operation, path[2], id, params, key, request.headers().get("Stripe-Version", ""), origin);
    }

    boolean aboutRefunds() {
        return resource.equals("refunds");
    }

    private static RuntimeException unrecognized(String method, QueryStringDecoder uri) {
        return new ApiError(
                        404,
                        ApiError.INVALID_REQUEST,
                        null,
                        null,
                        "Unrecognized request URL (" + method + ": " + uri.rawPath() + ").")
                .raise();
    }

    /** The 64-bit FNV-1a hash of the path and the parameters, which is stored with an idempotency key. */
    long fingerprint() {
        var text = operation.name() + id + params.canonical();
        long hash = 0xcbf29ce484222325L;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
        }
        return hash;
    }
}
