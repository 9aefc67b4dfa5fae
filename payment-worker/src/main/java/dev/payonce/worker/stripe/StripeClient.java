package dev.payonce.worker.stripe;

import com.stripe.Stripe;
import com.stripe.exception.StripeException;
import com.stripe.net.LiveStripeResponseGetter;
import com.stripe.net.RequestOptions;
import com.stripe.net.StripeResponseGetter;
import dev.payonce.worker.gateway.Answer;
import dev.payonce.worker.gateway.Pulse;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Function;
import java.util.function.IntConsumer;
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
    private final Pulse pulse;
    private final Calls calls;
    private final PooledTransport transport;
    private final StripeResponseGetter getter;

    public StripeClient(String url, String key, Duration timeout, int connections, Pulse pulse, Calls calls) {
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

    <T> T send(Calls.Operation operation, Call<T> call, Function<Answer.Trouble, T> otherwise) {
        IntConsumer end = calls.start(operation);
        Answer.Trouble trouble;
        int status = 0;
        try {
            T answer = call.send();
            end.accept(200);
            pulse.saw(200, "");
            return answer;
        } catch (StripeException e) {
            trouble = StripeAnswers.of(e);
            // A 429 for a locked object says nothing about our rate.
            status = e.getStripeError() == null
                    ? 0
                    : e.getStatusCode() == 429 && trouble instanceof Answer.Unclear ? 409 : e.getStatusCode();
        } catch (RuntimeException e) {
            // stripe-java throws these for a body that is empty or of the wrong shape.
            trouble = new Answer.Unclear("an unreadable answer (" + e.getClass().getSimpleName() + ")", false);
        }
        end.accept(status);
        pulse.saw(status, trouble.reason());
        return otherwise.apply(trouble);
    }

    @Override
    public void close() throws IOException {
        transport.close();
    }
}
