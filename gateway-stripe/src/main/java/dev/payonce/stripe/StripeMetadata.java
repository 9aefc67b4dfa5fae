package dev.payonce.stripe;

import dev.payonce.core.payments.GatewayOptions;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The metadata by which an intent or a refund is known as ours, and not another deployment's on the same account. */
record StripeMetadata(Supplier<Optional<String>> deployment) {
    private static final int MAX_PAIRS = 50;

    /** Adds our ids to a client's metadata. The deployment's is left out if the client has used up the room. */
    Map<String, String> withOurIds(Object ourId, Map<String, String> ofClient) {
        Map<String, String> pairs = new HashMap<>(ofClient);
        pairs.put(GatewayOptions.OUR_ID, ourId.toString());
        if (pairs.size() < MAX_PAIRS || pairs.containsKey(GatewayOptions.OUR_DEPLOYMENT)) {
            deployment.get().ifPresent(id -> pairs.put(GatewayOptions.OUR_DEPLOYMENT, id));
        }
        return pairs;
    }

    /** An object that names no deployment counts as ours. */
    @Nullable
    String ourId(@Nullable Map<String, String> metadata) {
        if (metadata == null) {
            return null;
        }
        String madeBy = metadata.get(GatewayOptions.OUR_DEPLOYMENT);
        return madeBy == null || deployment.get().equals(Optional.of(madeBy))
                ? metadata.get(GatewayOptions.OUR_ID)
                : null;
    }
}
