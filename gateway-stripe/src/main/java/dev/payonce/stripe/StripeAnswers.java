package dev.payonce.stripe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.stripe.model.Charge;
import com.stripe.model.PaymentIntent;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Status;
import dev.payonce.core.refunds.GatewayRefund;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What Stripe's intents and refunds mean. A status that is not recognised is indeterminate. */
final class StripeAnswers {
    private static final Failure WANTS_CARDHOLDER = new Failure(
            "authentication_required",
            "authentication_required",
            null,
            "The card asks for authentication, and the cardholder is not present.");
    private static final Failure CANCELED = Failure.of("canceled_at_gateway", "The gateway canceled the payment.");

    private static final Failure LAPSED =
            Failure.of("authorization_expired", "The authorization lapsed before it was captured.");

    /** API versions before 2025-03-31 said "automatic". */
    private static final Set<String> LAPSE_REASONS = Set.of("expired", "automatic");

    private StripeAnswers() {}

    static Answer of(PaymentIntent intent) {
        return switch (intent.getStatus()) {
            case "requires_confirmation" -> new Answer.Unconfirmed(requireNonNull(intent.getId()));
            case "requires_payment_method" ->
                new Answer.NeedsCardholder(StripeErrors.failure(intent.getLastPaymentError(), StripeErrors.DECLINED));
            case "requires_action" -> new Answer.NeedsCardholder(WANTS_CARDHOLDER);
            case "processing" -> new Answer.Processing(completion(intent));
            case "requires_capture" -> new Answer.Authorized(lapse(intent.getLatestChargeObject()));
            case "succeeded" -> charged(intent);
            case "canceled" ->
                new Answer.Canceled(
                        LAPSE_REASONS.contains(String.valueOf(intent.getCancellationReason()))
                                ? LAPSED
                                : StripeErrors.failure(intent.getLastPaymentError(), CANCELED));
            default -> new Answer.Indeterminate("an intent in a status that is not known here", false);
        };
    }

    static GatewayRefund of(com.stripe.model.Refund refund, StripeMetadata metadata) {
        Status status = switch (refund.getStatus()) {
            case "succeeded" -> Status.SUCCEEDED;
            case "failed", "canceled" -> Status.FAILED;
            case null, default -> Status.PROCESSING;
        };
        return new GatewayRefund(
                requireNonNull(refund.getId()),
                refund.getPaymentIntent(),
                metadata.ourId(refund.getMetadata()),
                StripeUnits.minorUnits(refund.getAmount(), refund.getCurrency()),
                status,
                status == Status.FAILED
                        ? Failure.of(
                                requireNonNullElse(refund.getFailureReason(), "refund_failed"),
                                "The gateway could not make the refund.")
                        : null,
                refund.getReason(),
                Instant.ofEpochSecond(refund.getCreated()));
    }

    private static Answer.Charged charged(PaymentIntent intent) {
        Optional<Charge> charge = Optional.ofNullable(intent.getLatestChargeObject());
        return new Answer.Charged(
                StripeUnits.minorUnits(
                        requireNonNullElse(intent.getAmountReceived(), intent.getAmount()), intent.getCurrency()),
                StripeUnits.minorUnits(charge.map(Charge::getAmountRefunded).orElse(0L), intent.getCurrency()),
                charge.map(Charge::getDisputed).orElse(false));
    }

    private static @Nullable Instant lapse(@Nullable Charge charge) {
        return Optional.ofNullable(charge)
                .map(Charge::getPaymentMethodDetails)
                .map(Charge.PaymentMethodDetails::getCard)
                .map(Charge.PaymentMethodDetails.Card::getCaptureBefore)
                .map(Instant::ofEpochSecond)
                .orElse(null);
    }

    private static @Nullable Instant completion(PaymentIntent intent) {
        return Optional.ofNullable(intent.getProcessing())
                .map(PaymentIntent.Processing::getCard)
                .map(PaymentIntent.Processing.Card::getCustomerNotification)
                .map(PaymentIntent.Processing.Card.CustomerNotification::getCompletesAt)
                .map(Instant::ofEpochSecond)
                .orElse(null);
    }
}
