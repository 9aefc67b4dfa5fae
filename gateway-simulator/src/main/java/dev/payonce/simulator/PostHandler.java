package dev.payonce.simulator;

import static java.util.Objects.requireNonNullElse;

import java.lang.Character.UnicodeBlock;
import java.lang.Character.UnicodeScript;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Decides the result of a POST, and changes nothing. A bad parameter is thrown and a wrong state is returned,
 * because Stripe stores only the second under the key.
 *
 * @param pendingUntil if not 0, a confirm or a refund stays pending until then
 * @param announced whether a processing intent tells that time
 */
record PostHandler(Ledger ledger, long now, long pendingUntil, boolean announced) {
    private static final long REFUND_CHANGE_MILLIS = 2000;
    private static final int MAX_DESCRIPTION_LENGTH = 1000;
    private static final int MAX_DESCRIPTOR_LENGTH = 22;
    private static final List<String> CREATE_PARAMS = ConfirmParams.namesAnd(
            "amount",
            "currency",
            "payment_method",
            "customer",
            "description",
            "capture_method",
            "payment_method_types[",
            "allowed_payment_method_types[",
            "metadata[",
            "statement_descriptor_suffix",
            "receipt_email",
            "confirm",
            "expand[",
            "confirmation_method",
            "setup_future_usage");
    private static final List<String> CONFIRM_PARAMS = ConfirmParams.namesAnd("payment_method", "expand[");

    Outcome decide(StripeRequest call) {
        return switch (call.operation()) {
            case CREATE -> create(call);
            case CONFIRM -> confirm(ledger.intents.get("id", call.id()), call);
            case CAPTURE -> capture(ledger.intents.get("id", call.id()), call.params());
            case CANCEL -> cancel(ledger.intents.get("id", call.id()), call.params());
            case REFUND -> refund(call.params());
            case ATTACH -> attach(TestToken.of("id", call.id()), call.params());
            case RETRIEVE, LIST, EVENTS, ANY -> throw new IllegalArgumentException("Not a POST: " + call.operation());
        };
    }

    private Outcome create(StripeRequest call) {
        var params = call.params();
        params.allowOnly(CREATE_PARAMS);
        long amount = params.integer("amount");
        var currency = params.required("currency").toLowerCase(Locale.ROOT);
        Currencies.checkCharge(amount, currency);
        var captureMethod = params.oneOf("capture_method", "automatic", "automatic_async", "manual");
        var terms = new Intent.Terms(
                ledger.intents.nextId(),
                now / 1000,
                amount,
                currency,
                requireNonNullElse(captureMethod, "automatic_async"),
                params.text("customer"),
                params.text("description", MAX_DESCRIPTION_LENGTH),
                descriptorSuffix(params),
                receiptEmail(params),
                params.metadata(),
                IntentOptions.of(call, amount, currency, "manual".equals(captureMethod)));
        var bare = Intent.create(terms, null);
        var method = paymentMethod(params, bare);
        var intent = method == null ? bare : bare.using(method);
        var confirm = ConfirmParams.of(params);
        if (!params.flag("confirm")) {
            confirm.checkNoneSent();
            return Outcome.of(intent);
        }
        if (method == null) {
            throw ApiError.parameter("parameter_missing", "payment_method", "A confirm needs a payment method.")
                    .raise();
        }
        return attempt(intent, confirm, call);
    }

    private static @Nullable String descriptorSuffix(Params params) {
        var name = "statement_descriptor_suffix";
        var suffix = params.text(name, MAX_DESCRIPTOR_LENGTH);
        if (suffix == null) {
            return null;
        }
        if (suffix.codePoints().noneMatch(c -> UnicodeScript.of(c) == UnicodeScript.LATIN)) {
            throw ApiError.parameter(null, name, "The statement descriptor needs at least one Latin letter.")
                    .raise();
        }
        if (suffix.codePoints().anyMatch(c -> "<>\\'\"*".indexOf(c) >= 0 || !isLatin(c))) {
            throw ApiError.parameter(null, name, "The statement descriptor has a character that is not allowed.")
                    .raise();
        }
        return suffix;
    }

    private static boolean isLatin(int character) {
        return UnicodeScript.of(character) == UnicodeScript.LATIN
                || UnicodeBlock.COMBINING_DIACRITICAL_MARKS.equals(UnicodeBlock.of(character))
                || (character <= 0xff && !Character.isISOControl(character));
    }

    private static @Nullable String receiptEmail(Params params) {
        var email = params.text("receipt_email");
        if (email != null && !email.matches("[^@\\s]+@([^@\\s.]+\\.)++[^@\\s.]+")) {
            throw ApiError.parameter("email_invalid", "receipt_email", "Invalid email address: " + email)
                    .raise();
        }
        return email;
    }

    private Outcome confirm(Intent intent, StripeRequest call) {
        var params = call.params();
        params.allowOnly(CONFIRM_PARAMS);
        var confirm = ConfirmParams.of(params);
        var given = paymentMethod(params, intent);
        return intent.confirmable() && (given != null || intent.token() != null)
                ? attempt(given == null ? intent : intent.using(given), confirm, call)
                : unexpectedState(intent, "confirm");
    }

    private Outcome attempt(Intent intent, ConfirmParams params, StripeRequest call) {
        return new Attempt(ledger, now).confirm(intent, params, call.origin(), pendingUntil, announced);
    }

    private @Nullable PaymentMethod paymentMethod(Params params, Intent intent) {
        var id = params.text("payment_method");
        if (id == null) {
            return null;
        }
        var attached = ledger.paymentMethods.find(id);
        var method = attached == null ? PaymentMethod.of(TestToken.of("payment_method", id)) : attached;
        method.checkUsableBy(intent.terms().customer());
        intent.options().checkAllows(method.token().type);
        return method;
    }

    private Outcome attach(TestToken token, Params params) {
        params.allowOnly("customer");
        return Outcome.of(
                new PaymentMethod(ledger.paymentMethods.nextId(), token, params.required("customer"), null, null));
    }

    private static Outcome capture(Intent intent, Params params) {
        params.allowOnly("amount_to_capture", "expand[");
        long amount = params.integer("amount_to_capture", intent.terms().amount());
        Currencies.checkPart("amount_to_capture", amount, intent.terms().currency());
        if (intent.status() != Intent.Status.REQUIRES_CAPTURE) {
            return unexpectedState(intent, "capture");
        }
        if (amount > intent.terms().amount()) {
            return Outcome.of(
                    ApiError.parameter("amount_too_large", "amount_to_capture", "That is more than was authorized."));
        }
        return Outcome.of(intent.capture(amount));
    }

    private static Outcome cancel(Intent intent, Params params) {
        params.allowOnly("cancellation_reason", "expand[");
        var reason =
                params.oneOf("cancellation_reason", "duplicate", "fraudulent", "requested_by_customer", "abandoned");
        return intent.cancelable() ? Outcome.of(intent.cancel(reason)) : unexpectedState(intent, "cancel");
    }

    private Outcome refund(Params params) {
        params.allowOnly("payment_intent", "amount", "reason", "metadata[");
        var intent = ledger.intents.get("payment_intent", params.required("payment_intent"));
        var currency = intent.terms().currency();
        var reason = params.oneOf("reason", "duplicate", "fraudulent", "requested_by_customer");
        var metadata = params.metadata();
        long left = intent.received() - intent.refunded();
        long amount = params.integer("amount", left);
        if (params.raw("amount") != null) {
            Currencies.checkPart("amount", amount, currency);
        }
        if (intent.status() != Intent.Status.SUCCEEDED) {
            return Outcome.of(ApiError.invalid("This PaymentIntent has no successful charge to refund."));
        }
        if (intent.disputed()) {
            return Outcome.of(ApiError.state("charge_disputed", "The charge is disputed and cannot be refunded."));
        }
        if (left == 0) {
            return Outcome.of(ApiError.state("charge_already_refunded", "The charge has already been refunded."));
        }
        if (amount > left) {
            return Outcome.of(ApiError.parameter("amount_too_large", "amount", "That is more than is left to refund."));
        }
        boolean slow = intent.token() == TestToken.PENDING_REFUND
                || intent.methodType().debit();
        long dueAt = pendingUntil == 0 && slow ? now + REFUND_CHANGE_MILLIS : pendingUntil;
        var pending = new Refund(
                ledger.refunds.nextId(),
                intent.id(),
                now / 1000,
                amount,
                currency,
                reason,
                metadata,
                Refund.Status.PENDING,
                dueAt);
        return Outcome.of(dueAt == 0 ? succeed(pending, intent, now) : pending, intent.refund(amount));
    }

    static Refund succeed(Refund refund, Intent intent, long now) {
        return refund.become(
                Refund.Status.SUCCEEDED, intent.token() == TestToken.REFUND_FAIL ? now + REFUND_CHANGE_MILLIS : 0);
    }

    private static Outcome unexpectedState(Intent intent, String verb) {
        return Outcome.of(
                intent,
                ApiError.state(
                        "payment_intent_unexpected_state",
                        "You cannot " + verb + " this PaymentIntent because it has a status of "
                                + Json.name(intent.status()) + "."));
    }
}
