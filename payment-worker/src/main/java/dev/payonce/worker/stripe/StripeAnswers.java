package dev.payonce.worker.stripe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.stripe.exception.ApiConnectionException;
import com.stripe.exception.StripeException;
import com.stripe.model.Charge;
import com.stripe.model.PaymentIntent;
import com.stripe.model.StripeError;
import dev.payonce.core.money.StripeUnits;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.GatewayOptions;
import dev.payonce.core.payments.Status;
import dev.payonce.core.refunds.GatewayRefund;
import dev.payonce.worker.gateway.Answer;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What Stripe's answers mean. Whatever is not recognised is unclear. An exception's message is never kept: it can
 * quote the body, with the intent's client secret, or part of our key.
 */
final class StripeAnswers {
    /** Codes of a 400 that say something about the intent or the moment, and not that the request is invalid. */
    private static final Set<String> NOT_A_VERDICT =
            Set.of("payment_intent_unexpected_state", "rate_limit", "lock_timeout", "idempotency_key_in_use");

    private static final Failure WANTS_CARDHOLDER = new Failure(
            "authentication_required",
            "authentication_required",
            null,
            "The card asks for authentication, and the cardholder is not present.");
    private static final Failure DECLINED = Failure.of("card_declined", "The card was declined.");
    private static final Failure CANCELED = Failure.of("canceled_at_gateway", "The gateway canceled the payment.");

    private static final Failure LAPSED =
            Failure.of("authorization_expired", "The authorization lapsed before it was captured.");

    private StripeAnswers() {}

    static Answer of(PaymentIntent intent) {
        return switch (intent.getStatus()) {
            case "requires_confirmation" -> new Answer.Unconfirmed(requireNonNull(intent.getId()));
            case "requires_payment_method" -> new Answer.Stuck(failure(intent.getLastPaymentError(), DECLINED));
            case "requires_action" -> new Answer.Stuck(WANTS_CARDHOLDER);
            case "processing" -> new Answer.Pending();
            case "requires_capture" -> new Answer.Held(lapse(intent.getLatestChargeObject()));
            case "succeeded" -> charged(intent);
            case "canceled" ->
                new Answer.Canceled(
                        "automatic".equals(intent.getCancellationReason())
                                ? LAPSED
                                : failure(intent.getLastPaymentError(), CANCELED));
            default -> new Answer.Unclear("an intent in a status that is not known here", false);
        };
    }

    static GatewayRefund of(com.stripe.model.Refund refund) {
        Status status = switch (refund.getStatus()) {
            case "succeeded" -> Status.SUCCEEDED;
            case "failed", "canceled" -> Status.FAILED;
            default -> Status.PROCESSING;
        };
        return new GatewayRefund(
                requireNonNull(refund.getId()),
                refund.getPaymentIntent(),
                ourId(refund.getMetadata()),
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

    static @Nullable String ourId(@Nullable Map<String, String> metadata) {
        return metadata == null ? null : metadata.get(GatewayOptions.OUR_ID);
    }

    static Answer.Trouble of(StripeException e) {
        if (e instanceof ApiConnectionException) {
            return new Answer.Unclear(requireNonNull(e.getMessage()), false);
        }
        int status = e.getStatusCode();
        StripeError error = e.getStripeError();
        if (error == null) {
            // Not Stripe's own word: a proxy may have answered after passing the request on.
            return new Answer.Unclear("HTTP " + status + " with an unreadable body", false);
        }
        String code = requireNonNullElse(error.getCode(), requireNonNullElse(error.getType(), ""));
        String reason = "HTTP " + status + " " + code.replaceAll("\\W", "");
        if (status == 402) {
            return new Answer.Declined(failure(error, DECLINED));
        }
        if (status == 401 || (status == 429 && code.equals("rate_limit"))) {
            return new Answer.NotNow(reason);
        }
        if (status == 400 && "invalid_request_error".equals(error.getType()) && !NOT_A_VERDICT.contains(code)) {
            return new Answer.Invalid(
                    failure(error, Failure.of("invalid_request", "The gateway refused the request.")));
        }
        return new Answer.Unclear(reason, status == 500);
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

    private static Failure failure(@Nullable StripeError error, Failure otherwise) {
        return error == null
                ? otherwise
                : new Failure(
                        requireNonNullElse(error.getCode(), otherwise.code()),
                        error.getDeclineCode(),
                        error.getAdviceCode(),
                        requireNonNullElse(error.getMessage(), otherwise.message()));
    }
}
