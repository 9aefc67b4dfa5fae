package dev.payonce.stripe;

import com.stripe.model.PaymentIntent;
import com.stripe.net.LiveStripeResponseGetter;
import com.stripe.net.RequestOptions;
import com.stripe.param.PaymentIntentCancelParams;
import com.stripe.param.PaymentIntentCaptureParams;
import com.stripe.param.PaymentIntentConfirmParams;
import com.stripe.param.PaymentIntentCreateParams;
import com.stripe.param.PaymentIntentCreateParams.CaptureMethod;
import com.stripe.param.PaymentIntentRetrieveParams;
import com.stripe.param.RefundCreateParams;
import com.stripe.service.PaymentIntentService;
import com.stripe.service.RefundService;
import dev.payonce.core.charges.ChargeRequest;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.GatewayCallMetrics;
import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.gateway.Operation;
import dev.payonce.core.money.Money;
import dev.payonce.core.payments.GatewayOptions;
import dev.payonce.core.refunds.GatewayReason;
import dev.payonce.core.refunds.Refund;
import java.io.IOException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Moves money through Stripe's payment intents and refunds. */
public final class StripeGateway implements Gateway, AutoCloseable {
    /** An intent's charge shows when its authorization lapses, and its refunds and disputes. */
    static final String CHARGE = "latest_charge";

    static final PaymentIntentRetrieveParams WITH_CHARGE =
            PaymentIntentRetrieveParams.builder().addExpand(CHARGE).build();

    static final PaymentIntentCancelParams.CancellationReason DISCARDED =
            PaymentIntentCancelParams.CancellationReason.DUPLICATE;

    private static final PaymentIntentConfirmParams TO_CHARGE =
            PaymentIntentConfirmParams.builder().setOffSession(true).build();
    private static final PaymentIntentConfirmParams TO_AUTHORIZE = PaymentIntentConfirmParams.builder()
            .setOffSession(true)
            .addExpand(CHARGE)
            .build();

    private final PooledTransport transport;
    private final StripeClient client;
    private final PaymentIntentService intents;
    private final RefundService refunds;
    private final StripeMetadata metadata;
    private final GatewayLists lists;

    public StripeGateway(
            StripeSettings settings,
            int connections,
            GatewayHealth health,
            GatewayCallMetrics metrics,
            Supplier<Optional<String>> deploymentId) {
        this.transport = new PooledTransport(settings.timeout(), connections);
        this.client = new StripeClient(settings, new LiveStripeResponseGetter(transport), health, metrics);
        this.intents = new PaymentIntentService(client.getter());
        this.refunds = new RefundService(client.getter());
        this.metadata = new StripeMetadata(deploymentId);
        this.lists = new StripeLists(client, metadata);
    }

    @Override
    public Answer create(ChargeRequest request, int round) {
        PaymentIntentCreateParams.Builder params = PaymentIntentCreateParams.builder()
                .setAmount(StripeUnits.amount(request.money()))
                .setCurrency(request.money().currency().getCurrencyCode().toLowerCase(Locale.ROOT))
                .setPaymentMethod(request.paymentMethod())
                .setCustomer(request.customer())
                .addAllowedPaymentMethodType(PaymentIntentCreateParams.AllowedPaymentMethodType.CARD)
                .setCaptureMethod(request.manual() ? CaptureMethod.MANUAL : CaptureMethod.AUTOMATIC);
        GatewayOptions options = request.options();
        if (options != null) {
            params.setStatementDescriptorSuffix(options.statementDescriptorSuffix())
                    .setReceiptEmail(options.receiptEmail());
        }
        params.putAllMetadata(metadata.withOurIds(request.id(), options == null ? Map.of() : options.metadata()));
        return answer(
                Operation.CREATE, () -> intents.create(params.build(), client.options(request.id() + "-" + round)));
    }

    @Override
    public Answer confirm(ChargeRequest request, String intent) {
        return answer(
                Operation.CONFIRM,
                () -> intents.confirm(intent, request.manual() ? TO_AUTHORIZE : TO_CHARGE, withNewKey()));
    }

    @Override
    public Answer capture(String intent, Money amount) {
        PaymentIntentCaptureParams params = PaymentIntentCaptureParams.builder()
                .setAmountToCapture(StripeUnits.amount(amount))
                .build();
        return answer(Operation.CAPTURE, () -> intents.capture(intent, params, withNewKey()));
    }

    @Override
    public Answer read(String intent) {
        return answer(Operation.READ, () -> intents.retrieve(intent, WITH_CHARGE, client.options(null)));
    }

    @Override
    public Answer cancel(String intent) {
        return answer(Operation.CANCEL, () -> intents.cancel(intent, withNewKey()));
    }

    @Override
    public Answer discard(String intent) {
        PaymentIntentCancelParams params = PaymentIntentCancelParams.builder()
                .setCancellationReason(DISCARDED)
                .build();
        return answer(Operation.CANCEL, () -> intents.cancel(intent, params, withNewKey()));
    }

    @Override
    public Answer.OfRefund refund(Refund refund, String intent, int round) {
        RefundCreateParams params = RefundCreateParams.builder()
                .setPaymentIntent(intent)
                .setAmount(StripeUnits.amount(refund.money()))
                .setReason(reason(refund.reason()))
                .putAllMetadata(metadata.withOurIds(refund.id(), Map.of()))
                .build();
        return client.<Answer.OfRefund>send(
                Operation.REFUND,
                () -> new Answer.RefundCreated(
                        StripeAnswers.of(refunds.create(params, client.options(refund.id() + "-" + round)), metadata)),
                error -> error);
    }

    @Override
    public GatewayLists lists() {
        return lists;
    }

    @Override
    public void close() throws IOException {
        transport.close();
    }

    /** Stripe knows three reasons, and refuses any other. */
    private static RefundCreateParams.@Nullable Reason reason(@Nullable String given) {
        return GatewayReason.of(given)
                .map(known -> RefundCreateParams.Reason.valueOf(known.name()))
                .orElse(null);
    }

    /** An intent cannot be charged twice, whatever the idempotency key. Reusing a key could only replay an old error. */
    private RequestOptions withNewKey() {
        return client.options(UUID.randomUUID().toString());
    }

    private Answer answer(Operation operation, StripeClient.Call<PaymentIntent> call) {
        return client.<Answer>send(operation, () -> StripeAnswers.of(call.send()), error -> error);
    }
}
