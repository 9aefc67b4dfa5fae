package dev.payonce.simulator;

import io.netty.handler.codec.http.FullHttpResponse;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * An answer of Stripe's API.
 *
 * @param outcome a POST's result, or any request's error
 */
record Reply(ObjectNode body, @Nullable Outcome outcome, boolean replayed) {
    static Reply of(ApiError error) {
        return new Reply(StripeJson.error(error), Outcome.of(error), false);
    }

    @Nullable
    Intent intent() {
        return outcome == null ? null : outcome.intent();
    }

    FullHttpResponse toHttp() {
        var error = outcome == null ? null : outcome.error();
        var response = Connection.json(error == null ? 200 : error.status(), body);
        var headers = response.headers();
        if (replayed) {
            headers.set("Idempotent-Replayed", "true");
        }
        if (ApiError.RATE_LIMIT.equals(error)) {
            headers.set("Stripe-Rate-Limited-Reason", "global-rate");
        } else if (ApiError.CONCURRENCY_LIMIT.equals(error)) {
            headers.set("Stripe-Rate-Limited-Reason", "global-concurrency");
        } else if (ApiError.LOCK_TIMEOUT.equals(error) || ApiError.KEY_IN_USE.equals(error)) {
            headers.set("Stripe-Should-Retry", "true");
        } else if (error != null) {
            headers.set("Stripe-Should-Retry", "false");
        }
        return response;
    }
}
