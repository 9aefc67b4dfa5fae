package dev.payonce.stripe;

import com.google.gson.JsonElement;
import com.google.gson.JsonPrimitive;
import dev.payonce.core.gateway.GatewayLists;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A page of one of Stripe's lists. Its objects are decoded one by one, so that a malformed one affects no other. */
record RawPage(List<JsonElement> objects, boolean hasMore) {
    private static final Logger log = LoggerFactory.getLogger(RawPage.class);

    /** The id to continue after, or null on the last page. */
    @Nullable
    String next() {
        return hasMore
                ? objects().reversed().stream()
                        .flatMap(each -> text(each, "id").stream())
                        .findFirst()
                        .orElseThrow()
                : null;
    }

    /** Leaves out what the decoder does not want, and what it cannot decode. */
    <T> GatewayLists.Page<T> decode(Function<JsonElement, Optional<T>> decoder) {
        List<T> items = new ArrayList<>();
        for (JsonElement object : objects()) {
            try {
                decoder.apply(object).ifPresent(items::add);
            } catch (RuntimeException e) {
                log.warn(
                        "Skipping {} in the gateway's list, which cannot be decoded",
                        text(object, "id")
                                .filter(id -> id.matches("\\w{1,100}"))
                                .orElse("an object"));
            }
        }
        return new GatewayLists.Page<>(items, next());
    }

    /** The text or number at a path of members, if there is one. */
    static Optional<String> text(JsonElement object, String... path) {
        JsonElement value = object;
        for (String member : path) {
            value = value != null && value.isJsonObject()
                    ? value.getAsJsonObject().get(member)
                    : null;
        }
        return value instanceof JsonPrimitive primitive ? Optional.of(primitive.getAsString()) : Optional.empty();
    }
}
