package dev.payonce.simulator;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Renders objects and errors as Stripe's JSON. */
final class StripeJson {
    private static final Duration AUTHORIZATION_LIFE = Duration.ofDays(7);
    /** The version that stripe-java 35.0.0 is pinned to; it will not decode an event of another release. */
    private static final String API_VERSION = "2026-12-16.endive";

    private StripeJson() {}

    static ObjectNode outcome(Outcome outcome, boolean expandCharge) {
        var intent = outcome.intent();
        var error = outcome.error();
        if (intent == null && outcome.paymentMethod() != null) {
            return paymentMethod(outcome.paymentMethod());
        }
        if (error == null) {
            return outcome.refund() == null ? intent(requireNonNull(intent), expandCharge) : refund(outcome.refund());
        }
        if (intent == null) {
            return error(error);
        }
        var details = error.status() == 402 ? decline(intent, requireNonNull(intent.decline())) : details(error);
        return Json.object().set("error", details.set("payment_intent", intent(intent, false)));
    }

    static ObjectNode error(ApiError error) {
        return Json.object().set("error", details(error));
    }

    static ObjectNode intent(Intent intent, boolean expandCharge) {
        var terms = intent.terms();
        if (Malformed.is(intent)) {
            return Malformed.json("payment_intent", terms.id(), terms.created());
        }
        var method = intent.paymentMethod();
        var options = intent.options();
        var json = start("payment_intent", terms.id(), terms.created(), terms.amount(), terms.currency())
                .put("status", Json.name(intent.status()))
                .put("amount_capturable", intent.status() == Intent.Status.REQUIRES_CAPTURE ? terms.amount() : 0)
                .put("amount_received", intent.received())
                .put("capture_method", terms.captureMethod())
                .put("cancellation_reason", intent.cancellationReason())
                .put("client_secret", intent.clientSecret())
                .put("confirmation_method", options.manualConfirmation() ? "manual" : "automatic")
                .put("customer", terms.customer())
                .put("description", terms.description())
                .put("payment_method", method == null ? null : method.id())
                .put("receipt_email", terms.receiptEmail())
                .put("statement_descriptor_suffix", terms.statementDescriptorSuffix())
                .put("livemode", false);
        var types = json.putArray("payment_method_types");
        options.types().forEach(type -> types.add(type.label));
        if (options.setupFutureUsage() != null) {
            json.put("setup_future_usage", options.setupFutureUsage());
        }
        if (intent.status() == Intent.Status.REQUIRES_ACTION) {
            json.set("next_action", nextAction(intent.challenge()));
        }
        if (intent.status() == Intent.Status.PROCESSING && intent.methodType() == MethodType.CARD) {
            json.set("processing", processing(requireNonNull(intent.charge())));
        }
        json.set("last_payment_error", intent.decline() == null ? null : decline(intent, intent.decline()));
        if (intent.charge() != null && expandCharge) {
            json.set("latest_charge", charge(intent));
        } else {
            json.put("latest_charge", intent.charge() == null ? null : derivedId("ch_", terms.id()));
        }
        return withMetadata(json, terms.metadata());
    }

    static ObjectNode charge(Intent intent) {
        var terms = intent.terms();
        var decline = intent.decline();
        var status = decline != null
                        || (intent.status() == Intent.Status.CANCELED
                                && intent.methodType().debit())
                ? "failed"
                : intent.status() == Intent.Status.PROCESSING ? "pending" : "succeeded";
        var json = start("charge", derivedId("ch_", terms.id()), terms.created(), terms.amount(), terms.currency())
                .put("payment_intent", terms.id())
                .put("status", status)
                .put("captured", intent.received() > 0)
                .put("amount_captured", intent.received())
                .put("amount_refunded", intent.refunded())
                .put("refunded", intent.received() > 0 && intent.refunded() == intent.received())
                .put("disputed", intent.disputed());
        if (decline != null && decline.hasCharge()) {
            json.put("failure_code", decline.code).put("failure_message", decline.message);
        }
        json.set("payment_method_details", methodDetails(intent));
        return withMetadata(json, terms.metadata());
    }

    static ObjectNode refund(Refund refund) {
        if (Malformed.is(refund)) {
            return Malformed.json("refund", refund.id(), refund.created());
        }
        var json = start("refund", refund.id(), refund.created(), refund.amount(), refund.currency())
                .put("payment_intent", refund.intent())
                .put("charge", derivedId("ch_", refund.intent()))
                .put("status", Json.name(refund.status()))
                .put("reason", refund.reason())
                .put("failure_reason", refund.status() == Refund.Status.FAILED ? "expired_or_canceled_card" : null);
        return withMetadata(json, refund.metadata());
    }

    static ObjectNode dispute(Intent intent) {
        // The dispute of a debit cannot be contested.
        boolean debit = intent.methodType().debit();
        return start(
                        "dispute",
                        derivedId("dp_", intent.id()),
                        intent.disputedAt(),
                        intent.received(),
                        intent.terms().currency())
                .put("payment_intent", intent.id())
                .put("charge", derivedId("ch_", intent.id()))
                .put("status", debit ? "lost" : "needs_response")
                .put("reason", debit ? "debit_not_authorized" : "fraudulent");
    }

    static ObjectNode event(Event event) {
        var object = switch (event.object()) {
            case Refund refund -> refund(refund);
            case Intent intent when event.type() == Event.Type.CHARGE_REFUNDED -> charge(intent);
            case Intent intent when event.type() == Event.Type.DISPUTE_CREATED -> dispute(intent);
            case Intent intent -> intent(intent, false);
        };
        var json = Json.object()
                .put("id", event.id())
                .put("object", "event")
                .put("api_version", API_VERSION)
                .put("created", event.created())
                .put("livemode", false)
                .put("type", event.type().label);
        json.putObject("data").set("object", object);
        return json;
    }

    private static ObjectNode paymentMethod(PaymentMethod method) {
        return Json.object()
                .put("id", method.id())
                .put("object", "payment_method")
                .put("type", method.token().type.label)
                .put("customer", method.customer())
                .put("livemode", false);
    }

    private static ObjectNode nextAction(@Nullable Challenge challenge) {
        var type = challenge == null ? "use_stripe_sdk" : "redirect_to_url";
        var json = Json.object().put("type", type);
        var details = json.putObject(type);
        if (challenge != null) {
            details.put("url", challenge.url()).put("return_url", challenge.returnUrl());
        }
        return json;
    }

    private static ObjectNode methodDetails(Intent intent) {
        var type = intent.methodType();
        var json = Json.object().put("type", type.label);
        var details = json.putObject(type.label);
        if (type == MethodType.CARD) {
            details.put(
                    "capture_before",
                    intent.status() == Intent.Status.REQUIRES_CAPTURE
                            ? Long.valueOf(intent.terms().created() + AUTHORIZATION_LIFE.toSeconds())
                            : null);
        } else if (intent.mandate() != null) {
            details.put("mandate", intent.mandate().id());
        }
        return json;
    }

    private static ObjectNode processing(Intent.Charge charge) {
        var json = Json.object().put("type", "card");
        var card = json.putObject("card");
        if (charge.completesAt() != null) {
            card.putObject("customer_notification")
                    .put("approval_requested", false)
                    .put("completes_at", charge.completesAt());
        }
        return json;
    }

    private static ObjectNode decline(Intent intent, Decline decline) {
        return details(decline.error())
                .put("decline_code", decline.declineCode)
                .put("advice_code", decline.advice)
                .put("charge", decline.hasCharge() ? derivedId("ch_", intent.id()) : null);
    }

    private static ObjectNode details(ApiError error) {
        return Json.object()
                .put("type", error.type())
                .put("code", error.code())
                .put("param", error.param())
                .put("message", error.message());
    }

    private static ObjectNode start(String object, String id, long created, long amount, String currency) {
        return Json.object()
                .put("id", id)
                .put("object", object)
                .put("created", created)
                .put("amount", amount)
                .put("currency", currency);
    }

    private static ObjectNode withMetadata(ObjectNode json, Map<String, String> metadata) {
        metadata.forEach(json.putObject("metadata")::put);
        return json;
    }

    private static String derivedId(String prefix, String intentId) {
        return prefix + intentId.substring("pi_".length());
    }
}
