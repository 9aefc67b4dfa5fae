package dev.payonce.stripe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.stripe.exception.ApiConnectionException;
import com.stripe.exception.StripeException;
import com.stripe.model.StripeError;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.CallResult;
import dev.payonce.core.payments.Failure;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What Stripe's errors mean. Whatever is not recognised is indeterminate. An exception's message is never kept: it can quote
 * the body, with the intent's client secret, or part of our key.
 */
final class StripeErrors {
    static final Failure DECLINED = Failure.of("card_declined", "The card was declined.");

    /** Codes of a 400 that say something about the intent or the moment, and not that the request is invalid. */
    private static final Set<String> NOT_ABOUT_THE_REQUEST =
            Set.of("payment_intent_unexpected_state", "rate_limit", "lock_timeout", "idempotency_key_in_use");

    /** Codes that every payment would get, until somebody mends the account or the key. */
    private static final Set<String> ABOUT_THE_ACCOUNT = Set.of(
            "testmode_charges_only",
            "livemode_mismatch",
            "account_invalid",
            "api_key_expired",
            "platform_api_key_expired",
            "secret_key_required",
            "tls_version_unsupported");

    private StripeErrors() {}

    static Answer.CallError answer(StripeException e) {
        if (e instanceof ApiConnectionException) {
            return new Answer.Indeterminate(requireNonNull(e.getMessage()), false);
        }
        int status = e.getStatusCode();
        StripeError error = e.getStripeError();
        if (error == null) {
            // The body is not Stripe's: a proxy may have answered after passing the request on.
            return new Answer.Indeterminate("HTTP " + status + " with an unreadable body" + requestId(e), false);
        }
        String code = code(e);
        String reason = "HTTP " + status + " " + code.replaceAll("\\W", "") + requestId(e);
        if (isAboutOurAccount(e)
                || (status == 429 && (code.equals("rate_limit") || hasHeader(error, "Stripe-Rate-Limited-Reason")))) {
            return new Answer.TemporarilyRefused(reason, hasHeader(error, "Idempotent-Replayed"));
        }
        if (status == 402) {
            return new Answer.Declined(failure(error, DECLINED));
        }
        if (status == 400 && "invalid_request_error".equals(error.getType()) && !NOT_ABOUT_THE_REQUEST.contains(code)) {
            return new Answer.Invalid(
                    failure(error, Failure.of("invalid_request", "The gateway refused the request.")));
        }
        // An idempotency_error means that the key was first sent with other parameters, as by an earlier release.
        return new Answer.Indeterminate(reason, status == 500 || (status == 400 && code.equals("idempotency_error")));
    }

    static CallResult result(StripeException e) {
        int status = e.getStatusCode();
        // A 429 for a locked object says nothing about our rate. Any other does, whoever has sent it.
        if (code(e).equals("rate_limit") || (status == 429 && !code(e).equals("lock_timeout"))) {
            return CallResult.RATE_LIMITED;
        }
        if (e.getStripeError() == null) {
            return CallResult.NO_ANSWER;
        }
        if (isAboutOurAccount(e)) {
            return CallResult.KEY_REFUSED;
        }
        return status == 402 ? CallResult.DECLINED : status >= 500 ? CallResult.ERROR : CallResult.REFUSED;
    }

    static Failure failure(@Nullable StripeError error, Failure otherwise) {
        return error == null
                ? otherwise
                : new Failure(
                        requireNonNullElse(error.getCode(), otherwise.code()),
                        error.getDeclineCode(),
                        error.getAdviceCode(),
                        requireNonNullElse(error.getMessage(), otherwise.message()));
    }

    private static boolean isAboutOurAccount(StripeException e) {
        int status = e.getStatusCode();
        return status == 401 || status == 403 || (status < 500 && ABOUT_THE_ACCOUNT.contains(code(e)));
    }

    private static boolean hasHeader(StripeError error, String name) {
        return error.getLastResponse() != null
                && error.getLastResponse().headers().firstValue(name).isPresent();
    }

    private static String code(StripeException e) {
        StripeError error = e.getStripeError();
        return error == null ? "" : requireNonNullElse(error.getCode(), requireNonNullElse(error.getType(), ""));
    }

    /** Stripe's support asks for the request id. */
    private static String requestId(StripeException e) {
        String id = e.getRequestId();
        return id != null && id.matches("\\w{1,100}") ? " (Request-Id " + id + ")" : "";
    }
}
