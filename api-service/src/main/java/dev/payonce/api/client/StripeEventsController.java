package dev.payonce.api.client;

import static java.util.Objects.requireNonNullElse;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Body;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Takes;
import dev.payonce.core.charges.StatusChecks;
import dev.payonce.core.payments.GatewayOptions;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Status;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.refunds.RefundId;
import dev.payonce.core.refunds.Refunds;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.Settings;
import dev.payonce.platform.db.Database;
import dev.payonce.stripe.StripeSignature;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/**
 * Stripe's webhooks. They repeat and come in any order, so nothing in one is believed: it only has a worker read the
 * object.
 */
@RestController
final class StripeEventsController {
    private static final int MAX_BODY_BYTES = 512 * 1024;

    private final String secret;
    private final Database database;
    private final Payments payments;
    private final Refunds refunds;
    private final StatusChecks wakes;
    private final Outbox outbox;

    StripeEventsController(
            Settings settings,
            Database database,
            Payments payments,
            Refunds refunds,
            StatusChecks wakes,
            Outbox outbox) {
        this.secret = settings.text("PAYONCE_GATEWAY_WEBHOOK_SECRET", "");
        this.database = database;
        this.payments = payments;
        this.refunds = refunds;
        this.wakes = wakes;
        this.outbox = outbox;
    }

    /** Stripe chooses the body, and an operator may have given it a URL with a query. Neither is ours to refuse. */
    @PostMapping("/v1/gateway-events/stripe")
    @Takes(query = true, body = true)
    void receive(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (secret.isEmpty()) {
            throw Problem.badHeader(
                    "invalid_signature",
                    "Stripe-Signature",
                    "cannot be checked, because PAYONCE_GATEWAY_WEBHOOK_SECRET is not set");
        }
        byte[] body = Body.read(request, MAX_BODY_BYTES);
        if (!StripeSignature.isValid(
                requireNonNullElse(request.getHeader("Stripe-Signature"), ""), body, secret, database::now)) {
            throw Problem.badHeader(
                    "invalid_signature", "Stripe-Signature", "must sign this body, and be at most 5 minutes old");
        }
        JsonNode object = Json.tree(body).at("/data/object");
        boolean isIntent = text(object, "object").equals("payment_intent");
        String intent = text(object, isIntent ? "id" : "payment_intent");
        // By the stored intent. One that a lost answer left behind carries the same payonce_id, and means nothing.
        Optional.ofNullable(payments.byIntent(List.of(intent)).get(intent)).ifPresent(payment -> {
            if (isIntent) {
                aboutIntent(payment, text(object, "status"));
            } else {
                aboutCharge(payment, object);
            }
        });
        Json.send(response, OK, Map.of("received", true));
    }

    /** Most of these echo our own calls. Waking for each would spend a good part of the gateway's rate on reads. */
    private void aboutIntent(Payment payment, String status) {
        if (payment.status().isFinal()
                || (payment.status() == Status.AUTHORIZED && status.equals("requires_capture"))) {
            return;
        }
        if (payment.request().manual() && payment.requested() == null && status.matches("canceled|succeeded")) {
            // This one is not ours, and a worker that has just seen the amount held would leave it for a day.
            wakes.payments(List.of(payment.seq()));
        } else {
            outbox.makeDueIfWaiting(List.of(payment.seq()));
        }
    }

    private void aboutCharge(Payment payment, JsonNode object) {
        String kind = text(object, "object");
        Optional<Refund> ours = RefundId.parse(text(object.path("metadata"), GatewayOptions.OUR_ID))
                .map(id -> refunds.byId(List.of(id)).get(id))
                .filter(refund -> refund.gatewayReference() == null
                        || refund.gatewayReference().equals(text(object, "id")));
        if (ours.isPresent() && !text(object, "status").matches("failed|canceled")) {
            outbox.makeDueIfWaiting(List.of(ours.get().seq()));
        } else if (ours.isPresent()) {
            wakes.refunds(List.of(ours.get().seq()));
        } else if (kind.matches("refund|dispute")
                || object.path("amount_refunded").asLong(0) > 0
                || object.path("disputed").asBoolean(false)) {
            wakes.payments(List.of(payment.seq()));
        }
    }

    /** PostgreSQL takes no NUL. */
    private static String text(JsonNode object, String member) {
        return object.path(member).asString("").replace("\0", "");
    }
}
