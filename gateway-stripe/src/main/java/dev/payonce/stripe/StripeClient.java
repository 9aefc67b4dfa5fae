package dev.payonce.stripe;

import com.stripe.Stripe;
import com.stripe.exception.StripeException;
import com.stripe.net.LiveStripeResponseGetter;
import com.stripe.net.RequestOptions;
import com.stripe.net.StripeResponseGetter;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.CallResult;
import dev.payonce.core.gateway.GatewayCallMetrics;
import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.core.gateway.Operation;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What all calls to Stripe share: the key, the connections, and the watch on their answers. */
public final class StripeClient implements AutoCloseable {
    static {
        Stripe.enableTelemetry = false;
    }

    interface Call<T> {
        T send() throws StripeException;
    }

    private final String url;
    private final String key;
    private final GatewayHealth pulse;
    private final GatewayCallMetrics calls;
    private final PooledTransport transport;
    private final StripeResponseGetter getter;

    public StripeClient(
            String url, String key, Duration timeout, int connections, GatewayHealth pulse, GatewayCallMetrics calls) {
        this.url = url;
        this.key = key;
        this.pulse = pulse;
        this.calls = calls;
        this.transport = new PooledTransport(timeout, connections);
        this.getter = new LiveStripeResponseGetter(transport);
    }

    StripeResponseGetter getter() {
        return getter;
    }

    RequestOptions options(@Nullable String idempotencyKey) {
        return RequestOptions.builder()
                .setBaseUrl(url)
                .setApiKey(key)
                .setMaxNetworkRetries(0)
                .setIdempotencyKey(idempotencyKey)
                .build();
    }

    <T> T send(Operation operation, Call<T> call, Function<Answer.Trouble, T> otherwise) {
        Consumer<CallResult> end = calls.start(operation);
        Answer.Trouble trouble;
        CallResult result;
        try {
            T answer = call.send();
            end.accept(CallResult.OK);
            pulse.saw(operation, CallResult.OK, "");
            return answer;
        } catch (StripeException e) {
            trouble = StripeErrors.trouble(e);
            result = StripeErrors.result(e);
        } catch (RuntimeException e) {
            // stripe-java throws these for a body that is empty or of the wrong shape.
            trouble = new Answer.Unclear("an unreadable answer (" + e.getClass().getSimpleName() + ")", false);
            result = CallResult.NO_ANSWER;
        }
        end.accept(result);
        pulse.saw(operation, result, trouble.reason());
        return otherwise.apply(trouble);
    }

    @Override
    public void close() throws IOException {
        transport.close();
    }
}
