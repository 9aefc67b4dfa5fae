package dev.payonce.stripe;

import com.stripe.Stripe;
import com.stripe.exception.StripeException;
import com.stripe.net.RequestOptions;
import com.stripe.net.StripeResponseGetter;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.AttemptCalls;
import dev.payonce.core.gateway.CallResult;
import dev.payonce.core.gateway.GatewayCallMetrics;
import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.core.gateway.Operation;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends every call to Stripe with our key and without retries, and records how each ended. */
record StripeClient(
        StripeSettings settings, StripeResponseGetter getter, GatewayHealth health, GatewayCallMetrics metrics) {
    static {
        Stripe.enableTelemetry = false;
    }

    interface Call<T> {
        T send() throws StripeException;
    }

    RequestOptions options(@Nullable String idempotencyKey) {
        return RequestOptions.builder()
                .setBaseUrl(settings.url())
                .setApiKey(settings.key())
                .setMaxNetworkRetries(0)
                .setIdempotencyKey(idempotencyKey)
                .build();
    }

    <T> T send(Operation operation, Call<T> call, Function<Answer.CallError, T> onError) {
        AttemptCalls.beforeCall(operation);
        Consumer<CallResult> end = metrics.start(operation);
        Answer.CallError error;
        CallResult result;
        try {
            T answer = call.send();
            end.accept(CallResult.OK);
            health.record(operation, CallResult.OK, "");
            return answer;
        } catch (StripeException e) {
            error = StripeErrors.answer(e);
            result = StripeErrors.result(e);
        } catch (RuntimeException e) {
            // stripe-java throws these for a body that is empty or of the wrong shape.
            error = new Answer.Indeterminate(
                    "an unreadable answer (" + e.getClass().getSimpleName() + ")", false);
            result = CallResult.NO_ANSWER;
        }
        end.accept(result);
        health.record(operation, result, error.reason());
        return onError.apply(error);
    }
}
