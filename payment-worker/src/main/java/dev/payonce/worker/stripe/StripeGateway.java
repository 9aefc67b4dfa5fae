package dev.payonce.worker.stripe;

import com.stripe.Stripe;
import com.stripe.exception.StripeException;
import com.stripe.model.PaymentIntent;
import com.stripe.net.LiveStripeResponseGetter;
import com.stripe.net.RequestOptions;
import com.stripe.param.PaymentIntentConfirmParams;
import com.stripe.param.PaymentIntentCreateParams;
import com.stripe.service.PaymentIntentService;
import dev.payonce.core.charges.Order;
import dev.payonce.core.money.StripeUnits;
import dev.payonce.worker.gateway.Answer;
import dev.payonce.worker.gateway.Gateway;
import java.io.IOException;
import java.time.Duration;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Charges through Stripe's payment intents. */
public final class StripeGateway implements Gateway, AutoCloseable {
    private static final PaymentIntentConfirmParams OFF_SESSION =
            PaymentIntentConfirmParams.builder().setOffSession(true).build();

    static {
        Stripe.enableTelemetry = false;
    }

    private interface Call {
        PaymentIntent send() throws StripeException;
    }

    private final String url;
    private final String key;
    private final PooledTransport transport;
    private final PaymentIntentService intents;

    public StripeGateway(String url, String key, Duration timeout, int connections) {
        this.url = url;
        this.key = key;
        this.transport = new PooledTransport(timeout, connections);
        this.intents = new PaymentIntentService(new LiveStripeResponseGetter(transport));
    }

    @Override
    public Answer create(Order order, int round) {
        PaymentIntentCreateParams params = PaymentIntentCreateParams.builder()
                .setAmount(StripeUnits.amount(order.money()))
                .setCurrency(order.money().currency().getCurrencyCode().toLowerCase(Locale.ROOT))
                .setPaymentMethod(order.paymentMethod())
                .setCustomer(order.customer())
                .addPaymentMethodType("card")
                .setCaptureMethod(PaymentIntentCreateParams.CaptureMethod.AUTOMATIC)
                .putMetadata("payonce_id", order.id().toString())
                .build();
        return answer(() -> intents.create(params, options(order.id() + "-" + round)));
    }

    @Override
    public Answer confirm(String intent) {
        return answer(() -> intents.confirm(intent, OFF_SESSION, withNewKey()));
    }

    @Override
    public Answer read(String intent) {
        return answer(() -> intents.retrieve(intent, options(null)));
    }

    @Override
    public Answer cancel(String intent) {
        return answer(() -> intents.cancel(intent, withNewKey()));
    }

    /** The intent is what keeps a charge single. An old key could only replay an old error. */
    private RequestOptions withNewKey() {
        return options(UUID.randomUUID().toString());
    }

    private RequestOptions options(@Nullable String idempotencyKey) {
        return RequestOptions.builder()
                .setBaseUrl(url)
                .setApiKey(key)
                .setMaxNetworkRetries(0)
                .setIdempotencyKey(idempotencyKey)
                .build();
    }

    private static Answer answer(Call call) {
        try {
            return StripeAnswers.of(call.send());
        } catch (StripeException e) {
            return StripeAnswers.of(e);
        } catch (RuntimeException e) {
            // stripe-java throws these for a body that is empty or of the wrong shape.
            return new Answer.Unclear("an unreadable answer (" + e.getClass().getSimpleName() + ")", false);
        }
    }

    @Override
    public void close() throws IOException {
        transport.close();
    }
}
