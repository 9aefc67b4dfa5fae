package dev.payonce.core.payments;

import dev.payonce.core.Hashes;
import dev.payonce.core.money.Money;
import dev.payonce.outbox.Priority;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jooq.JSON;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** What a client asked for. */
public record PaymentRequest(
        Money money,
        String paymentMethod,
        @Nullable String customer,
        @Nullable String description,
        @Nullable String reference,
        @Nullable String batch,
        Map<String, String> metadata,
        boolean bulk) {

    /**
     * Equal for requests that mean the same. A field at its default adds nothing, so a release that adds a field
     * leaves the stored fingerprints valid.
     */
    public UUID fingerprint() {
        Map<String, @Nullable String> fields = new TreeMap<>();
        fields.put("amount", Integer.toString(money.amount()));
        fields.put("currency", money.currency().getCurrencyCode());
        fields.put("payment_method", paymentMethod);
        fields.put("customer", customer);
        fields.put("description", description);
        fields.put("reference", reference);
        fields.put("batch", batch);
        fields.put("priority", bulk ? "bulk" : null);
        metadata.forEach((key, value) -> fields.put("metadata." + key, value));

        List<String> parts = new ArrayList<>();
        fields.forEach((name, value) -> {
            if (value != null) {
                parts.add(name);
                parts.add(value);
            }
        });
        return Hashes.of(parts);
    }

    /** The length of the metadata, the one part that only the size of the body limits. */
    public int metadataLength() {
        return metadata.entrySet().stream()
                .mapToInt(pair -> pair.getKey().length() + pair.getValue().length())
                .sum();
    }

    public Priority priority() {
        return bulk ? Priority.BULK : Priority.INTERACTIVE;
    }

    public @Nullable JSON storedMetadata() {
        return metadata.isEmpty() ? null : JSON.json(JsonMapper.shared().writeValueAsString(metadata));
    }
}
