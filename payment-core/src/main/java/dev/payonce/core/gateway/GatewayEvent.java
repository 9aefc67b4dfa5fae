package dev.payonce.core.gateway;

import dev.payonce.core.refunds.RefundId;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** What one of the gateway's webhooks says has changed. */
public sealed interface GatewayEvent {
    /** The gateway's id of the payment's intent. */
    String intent();

    /** A change to the intent. It has ended if it has succeeded or been canceled. */
    record OfIntent(String intent, boolean authorized, boolean ended) implements GatewayEvent {}

    /**
     * A change to the intent's charge, or to a refund or a dispute of that charge.
     *
     * @param objectId the gateway's id of the changed object
     * @param refundId our id in the object's metadata, if it is the id of a refund
     */
    record OfCharge(
            String intent, String objectId, Optional<RefundId> refundId, boolean failed, boolean refundedOrDisputed)
            implements GatewayEvent {}

    /** Verifies and parses the gateway's webhooks. */
    interface Reader {
        String signatureHeader();

        /** The rule that the signature breaks, if it breaks one. */
        Optional<String> objection(String signature, byte[] body, String secret);

        GatewayEvent read(JsonNode body);
    }
}
