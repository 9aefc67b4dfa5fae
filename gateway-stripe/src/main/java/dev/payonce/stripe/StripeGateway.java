package dev.payonce.stripe;

import com.stripe.model.PaymentIntent;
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
import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.gateway.Operation;
import dev.payonce.core.money.Money;
import dev.payonce.core.payments.GatewayOptions;
import dev.payonce.core.refunds.Refund;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Moves money through Stripe's payment intents and refunds. */
public final class StripeGateway implements Gateway {
    /** The charge tells when an authorization lapses, and of refunds and disputes. */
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

    private final StripeClient client;
    private final PaymentIntentService intents;
    private final RefundService refunds;
    private final StripeMetadata ownership;
    private final GatewayLists books;

    /** @param deployment the id that marks what this deployment makes */
    public StripeGateway(StripeClient client, Supplier<Optional<String>> deployment) {
        this.client = client;
        this.intents = new PaymentIntentService(client.getter());
        this.refunds = new RefundService(client.getter());
        this.ownership = new StripeMetadata(deployment);
        this.books = new StripeLists(client, ownership);
    }

    @Override
    public Answer create(ChargeRequest order, int round) {
        PaymentIntentCreateParams.Builder params = PaymentIntentCreateParams.builder()
                .setAmount(StripeUnits.amount(order.money()))
                .setCurrency(order.money().currency().getCurrencyCode().toLowerCase(Locale.ROOT))
                .setPaymentMethod(order.paymentMethod())
                .setCustomer(order.customer())
                .addPaymentMethodType("card")
                .setCaptureMethod(order.manual() ? CaptureMethod.MANUAL : CaptureMethod.AUTOMATIC);
        GatewayOptions options = order.options();
        if (options != null) {
            params.setStatementDescriptorSuffix(options.statementDescriptorSuffix())
                    .setReceiptEmail(options.receiptEmail());
        }
        params.putAllMetadata(ownership.metadata(order.id(), options == null ? Map.of() : options.metadata()));
        return answer(Operation.CREATE, () -> intents.create(params.build(), client.options(order.id() + "-" + round)));
    }

    @Override
    public Answer confirm(ChargeRequest order, String intent) {
        return answer(
                Operation.CONFIRM,
                () -> intents.confirm(intent, order.manual() ? TO_AUTHORIZE : TO_CHARGE, withNewKey()));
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
                .putAllMetadata(ownership.metadata(refund.id(), Map.of()))
                .build();
        return client.<Answer.OfRefund>send(
                Operation.REFUND,
                () -> new Answer.Refunded(
                        StripeAnswers.of(refunds.create(params, client.options(refund.id() + "-" + round)), ownership)),
                trouble -> trouble);
    }

    @Override
    public GatewayLists books() {
        return books;
    }

    /** Stripe knows three reasons, and refuses any other. */
    private static RefundCreateParams.@Nullable Reason reason(@Nullable String given) {
        return Stream.of(RefundCreateParams.Reason.values())
                .filter(known -> given != null && known.getValue().equalsIgnoreCase(given.strip()))
                .findFirst()
                .orElse(null);
    }

    /** The intent is what keeps a charge single. An old key could only replay an old error. */
    private RequestOptions withNewKey() {
        return client.options(UUID.randomUUID().toString());
    }

    private Answer answer(Operation operation, StripeClient.Call<PaymentIntent> call) {
        return client.<Answer>send(operation, () -> StripeAnswers.of(call.send()), trouble -> trouble);
    }
}
