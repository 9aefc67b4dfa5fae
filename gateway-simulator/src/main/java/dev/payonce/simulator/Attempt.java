package dev.payonce.simulator;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Decides each step of an attempt to pay, from the confirm to the bank's answer. It changes nothing. */
record Attempt(Ledger ledger, long now) {
    private static final long SECOND_CONFIRM_MILLIS = Duration.ofHours(1).toMillis();
    private static final ApiError NO_MANDATE = ApiError.invalid(
            "This PaymentIntent requires a mandate, but no existing mandate was found. Send mandate_data.");

    /**
     * Confirms an intent that has a payment method.
     *
     * @param pendingUntil if not 0, a fault keeps the intent processing until then
     * @param announced whether it then tells that time
     */
    Outcome confirm(Intent intent, ConfirmParams params, String origin, long pendingUntil, boolean announced) {
        var method = currentMethod(intent);
        check(intent, params, method.mandate());
        if (ledger.blockList.blocks(intent)) {
            return declined(intent, Decline.MERCHANT_BLACKLIST);
        }
        if (method.token().type.debit()) {
            return startDebit(intent, method, params, pendingUntil);
        }
        if (!params.offSession() && !intent.authenticated() && method.token().needsAuthenticationOnSession()) {
            if (params.returnUrl() != null) {
                return Outcome.of(intent.awaitAction(Challenge.start(origin, ledger, intent, params.returnUrl())));
            }
            if (pendingUntil == 0) {
                return Outcome.of(intent.awaitAction(null));
            }
        }
        return pendingUntil == 0 ? charge(intent) : Outcome.of(intent.process(pendingUntil, announced));
    }

    Outcome endChallenge(Intent intent, boolean passed) {
        if (!passed) {
            return declined(intent, Decline.CHALLENGE_FAILED);
        }
        var authenticated = intent.authenticate(now + SECOND_CONFIRM_MILLIS);
        return intent.options().manualConfirmation() ? Outcome.of(authenticated) : charge(authenticated);
    }

    /** Ends an intent's processing. */
    Outcome settle(Intent intent) {
        var token = requireNonNull(intent.token());
        if (!token.type.debit()) {
            return charge(intent);
        }
        if (token.decline != null) {
            var revoked = token.decline == Decline.DEBIT_NOT_AUTHORIZED ? revokeMandate(intent) : null;
            return Outcome.both(intent.declined(token.decline), revoked);
        }
        var paid = intent.approve();
        return token.disputedOnSuccess() ? dispute(paid) : Outcome.of(paid);
    }

    Outcome dispute(Intent intent) {
        return Outcome.both(intent.dispute(now / 1000), revokeMandate(intent));
    }

    private static void check(Intent intent, ConfirmParams params, @Nullable Mandate active) {
        if (params.offSession() && intent.options().setupFutureUsage() != null) {
            throw ApiError.parameter(null, "off_session", "off_session cannot be used with setup_future_usage.")
                    .raise();
        }
        if (params.mandate() != null && (active == null || !active.id().equals(params.mandate()))) {
            throw ApiError.parameter(
                            "payment_intent_mandate_invalid",
                            "mandate",
                            "That is not an active mandate of this payment method.")
                    .raise();
        }
    }

    private Outcome startDebit(Intent intent, PaymentMethod method, ConfirmParams params, long pendingUntil) {
        var token = method.token();
        var mandate = params.acceptsMandate() ? Mandate.accept(token.type) : method.mandate();
        if (mandate == null) {
            return Outcome.of(intent, NO_MANDATE);
        }
        var debit = intent.debit(mandate, pendingUntil == 0 ? token.settles.dueAt(now) : pendingUntil);
        if (token.settles == TestToken.Settles.AT_ONCE && token.decline != null) {
            return declined(debit, token.decline);
        }
        return save(debit, method);
    }

    /** Asks the bank, with no chance of a challenge. */
    private Outcome charge(Intent intent) {
        var method = currentMethod(intent);
        if (!intent.authenticated() && method.token().needsAuthenticationOffSession(method.setUp())) {
            return declined(intent, Decline.AUTHENTICATION_REQUIRED);
        }
        var decline = method.token().decline;
        return decline == null ? save(intent.approve(), method) : declined(intent, decline);
    }

    /** Saves the method to the customer if the intent asks for that. One that is saved already keeps a new mandate. */
    private Outcome save(Intent intent, PaymentMethod method) {
        var customer = intent.terms().customer();
        var usage = intent.options().setupFutureUsage();
        boolean attached = method.customer() != null;
        boolean newMandate = intent.mandate() != null && !intent.mandate().equals(method.mandate());
        if (customer == null || (usage == null && !(attached && newMandate))) {
            return Outcome.of(intent);
        }
        var saved = new PaymentMethod(
                attached ? method.id() : ledger.paymentMethods.nextId(),
                method.token(),
                customer,
                method.setUp() || "off_session".equals(usage),
                intent.mandate());
        return Outcome.both(intent.savedAs(saved), saved);
    }

    /** The saved method without the mandate that this intent used, unless it has a newer one by now. */
    private @Nullable PaymentMethod revokeMandate(Intent intent) {
        var method = currentMethod(intent);
        return intent.mandate() != null && intent.mandate().equals(method.mandate()) ? method.withoutMandate() : null;
    }

    /** An intent holds a saved method as it was, and another intent may have changed it since. */
    private PaymentMethod currentMethod(Intent intent) {
        var attached = intent.attached();
        return attached == null
                ? PaymentMethod.of(requireNonNull(intent.token()))
                : ledger.paymentMethods.get("payment_method", attached.id());
    }

    private static Outcome declined(Intent intent, Decline decline) {
        return Outcome.of(intent.declined(decline), decline.error());
    }
}
