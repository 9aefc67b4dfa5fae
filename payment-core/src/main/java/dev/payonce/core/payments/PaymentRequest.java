package dev.payonce.core.payments;

import dev.payonce.core.Hashes;
import dev.payonce.core.money.Money;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a client asked for. */
public record PaymentRequest(
        Money money,
        String paymentMethod,
        @Nullable String customer,
        Labels labels,
        @Nullable GatewayOptions gatewayOptions,
        ChargeWindow timing,
        boolean manual,
        boolean bulk) {

    /** The client's own text, which never reaches the gateway. */
    public record Labels(
            @Nullable String description,
            @Nullable String reference,
            @Nullable String batch,
            @Nullable String uniqueKey,
            Map<String, String> metadata) {}

    /**
     * Between which times a confirm may start.
     *
     * @param expiresIn seconds from the acceptance, which turns them into {@code expiresAt}
     */
    public record ChargeWindow(
            @Nullable Instant scheduledAt,
            @Nullable Instant expiresAt,
            @Nullable Integer expiresIn) {
        ChargeWindow acceptedAt(Instant time) {
            return expiresIn == null ? this : new ChargeWindow(scheduledAt, time.plusSeconds(expiresIn), null);
        }
    }

    /**
     * Equal for requests that mean the same. A field at its default adds nothing, so a release that adds a field
     * leaves the stored fingerprints valid.
     *
     * @param withPriority false if the priority is the default, which depends on where the request was sent
     */
    public UUID fingerprint(boolean withPriority) {
        Map<String, @Nullable Object> fields = new TreeMap<>();
        fields.put("amount", money.amount());
        fields.put("currency", money.currency());
        fields.put("payment_method", paymentMethod);
        fields.put("customer", customer);
        fields.put("description", labels.description());
        fields.put("reference", labels.reference());
        fields.put("batch", labels.batch());
        fields.put("unique_key", labels.uniqueKey());
        fields.put("scheduled_at", timing.scheduledAt());
        fields.put("expires_at", timing.expiresAt());
        fields.put("expires_in", timing.expiresIn());
        fields.put("capture", manual ? "manual" : null);
        fields.put("priority", withPriority ? priorityLabel() : null);
        labels.metadata().forEach((key, value) -> fields.put("metadata." + key, value));
        if (gatewayOptions != null) {
            fields.put("gateway_options.statement_descriptor_suffix", gatewayOptions.statementDescriptorSuffix());
            fields.put("gateway_options.receipt_email", gatewayOptions.receiptEmail());
            gatewayOptions.metadata().forEach((key, value) -> fields.put("gateway_options.metadata." + key, value));
        }
        List<String> parts = new ArrayList<>();
        fields.forEach((name, value) -> {
            if (value != null) {
                parts.add(name);
                parts.add(value.toString());
            }
        });
        return Hashes.of(parts);
    }

    /** The length of both kinds of metadata, which can be most of a request's size. */
    public int metadataLength() {
        return Stream.of(
                        labels.metadata(),
                        gatewayOptions == null ? Map.<String, String>of() : gatewayOptions.metadata())
                .flatMap(pairs -> pairs.entrySet().stream())
                .mapToInt(pair -> pair.getKey().length() + pair.getValue().length())
                .sum();
    }

    String priorityLabel() {
        return bulk ? "bulk" : "interactive";
    }

    PaymentRequest acceptedAt(Instant time) {
        return new PaymentRequest(
                money, paymentMethod, customer, labels, gatewayOptions, timing.acceptedAt(time), manual, bulk);
    }
}
