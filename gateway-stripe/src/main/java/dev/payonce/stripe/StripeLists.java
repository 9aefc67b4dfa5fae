package dev.payonce.stripe;

import static dev.payonce.stripe.RawPage.text;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.stripe.exception.ApiConnectionException;
import com.stripe.exception.InvalidRequestException;
import com.stripe.exception.StripeException;
import com.stripe.model.PaymentIntent;
import com.stripe.model.StripeObject;
import com.stripe.model.StripeRawJsonObject;
import com.stripe.net.ApiRequest;
import com.stripe.net.ApiResource.RequestMethod;
import com.stripe.net.BaseAddress;
import com.stripe.service.PaymentIntentService;
import com.stripe.service.RefundService;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.GatewayIntent;
import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.gateway.Operation;
import dev.payonce.core.payments.GatewayOptions;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.refunds.GatewayRefund;
import dev.payonce.core.refunds.Refund;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads Stripe's lists, which never lag behind a write. Its search API does, and so is not used. */
final class StripeLists implements GatewayLists {
    private static final long PAGE = 100;

    /** A page that is too large, for one account's metadata, is asked for again with this many times fewer objects. */
    private static final long SMALLER_BY = 5;

    /** Room for every refund that a payment takes here, and as many again from elsewhere. */
    private static final int MAX_REFUNDS = 2 * Refund.MAX_PER_PAYMENT;

    /** Every change that a confirm or a cancel can make. */
    private static final List<String> CHANGES = Stream.of(
                    "succeeded",
                    "amount_capturable_updated",
                    "processing",
                    "requires_action",
                    "payment_failed",
                    "canceled")
            .map(type -> "payment_intent." + type)
            .toList();

    private final StripeClient client;
    private final StripeMetadata metadata;
    private final PaymentIntentService intents;
    private final RefundService refunds;

    StripeLists(StripeClient client, StripeMetadata metadata) {
        this.client = client;
        this.metadata = metadata;
        this.intents = new PaymentIntentService(client.getter());
        this.refunds = new RefundService(client.getter());
    }

    @Override
    public Page<GatewayIntent> intents(Instant from, @Nullable Instant to, @Nullable String after) {
        Map<String, Object> params =
                Map.of("created", between(from, to), "expand", List.of("data." + StripeGateway.CHARGE));
        return read(() -> list("payment_intents", params, after)
                .decode(json -> ourId(json).map(id -> toIntent(json, id))));
    }

    @Override
    public Page<GatewayRefund> refunds(Instant from, @Nullable Instant to, @Nullable String after) {
        return read(() ->
                list("refunds", Map.of("created", between(from, to)), after).decode(json -> Optional.of(refund(json))));
    }

    @Override
    public Page<String> disputedIntents(Instant from, Instant to, @Nullable String after) {
        return unlessForbidden(() -> list("disputes", Map.of("created", between(from, to)), after)
                        .decode(json -> text(json, "payment_intent")))
                .orElseThrow(() -> new Unreadable("our key may not read disputes"));
    }

    @Override
    public Optional<Page<IntentEvent>> changes(Instant from, @Nullable Instant to, @Nullable String after) {
        return unlessForbidden(() -> list("events", Map.of("created", between(from, to), "types", CHANGES), after)
                .decode(this::intentEvent));
    }

    /** A refund that cannot be decoded may be ours, so it makes the whole list unreadable. */
    @Override
    public List<GatewayRefund> refundsOf(String intent) {
        List<GatewayRefund> all = new ArrayList<>();
        while (all.size() < MAX_REFUNDS) {
            Page<GatewayRefund> page = read(() -> {
                RawPage raw = list(
                        "refunds",
                        Map.of("payment_intent", intent),
                        all.isEmpty() ? null : all.getLast().id());
                return new Page<>(raw.objects().stream().map(this::refund).toList(), raw.next());
            });
            all.addAll(page.items());
            if (page.next() == null) {
                return all.reversed();
            }
        }
        throw new Unreadable("the intent has more than " + MAX_REFUNDS + " refunds");
    }

    @Override
    public Optional<GatewayIntent> intent(String id) {
        return unlessMissing(() -> toIntent(intents.retrieve(id, StripeGateway.WITH_CHARGE, client.options(null))));
    }

    @Override
    public Optional<GatewayRefund> refund(String id) {
        return unlessMissing(() -> StripeAnswers.of(refunds.retrieve(id, client.options(null)), metadata));
    }

    private RawPage list(String resource, Map<String, Object> filter, @Nullable String after) throws StripeException {
        for (long limit = PAGE; ; limit /= SMALLER_BY) {
            try {
                return list(resource, filter, after, limit);
            } catch (ApiConnectionException e) {
                if (!(e.getCause() instanceof PooledTransport.TooLarge) || limit < SMALLER_BY) {
                    throw e;
                }
            }
        }
    }

    private RawPage list(String resource, Map<String, Object> filter, @Nullable String after, long limit)
            throws StripeException {
        Map<String, Object> params = new HashMap<>(filter);
        params.put("limit", limit);
        if (after != null) {
            params.put("starting_after", after);
        }
        ApiRequest request =
                new ApiRequest(BaseAddress.API, RequestMethod.GET, "/v1/" + resource, params, client.options(null));
        StripeObject answer = client.getter().request(request, StripeRawJsonObject.class);
        JsonObject list = answer.getRawJsonObject();
        return new RawPage(
                list.getAsJsonArray("data").asList(), list.get("has_more").getAsBoolean());
    }

    private <T> Optional<T> unlessMissing(StripeClient.Call<T> call) {
        return unless(e -> e instanceof InvalidRequestException && "resource_missing".equals(e.getCode()), call);
    }

    /** Charging needs no such list, so this 403 does not count as the gateway being down. */
    private <T> Optional<T> unlessForbidden(StripeClient.Call<T> call) {
        return unless(e -> e.getStripeError() != null && e.getStatusCode() == 403, call);
    }

    private <T> Optional<T> unless(Predicate<StripeException> expected, StripeClient.Call<T> call) {
        return read(() -> {
            try {
                return Optional.of(call.send());
            } catch (StripeException e) {
                if (expected.test(e)) {
                    return Optional.empty();
                }
                throw e;
            }
        });
    }

    private <T> T read(StripeClient.Call<T> call) {
        return client.send(Operation.LOOKUP, call, error -> {
            throw new Unreadable(error.reason());
        });
    }

    /** Stripe counts whole seconds, so the range is widened to them. */
    private static Map<String, Long> between(Instant from, @Nullable Instant to) {
        long start = Math.max(0, from.getEpochSecond());
        return to == null
                ? Map.of("gte", start)
                : Map.of("gte", start, "lt", to.plusNanos(999_999_999).getEpochSecond());
    }

    private Optional<String> ourId(JsonElement object) {
        Map<String, String> pairs = new HashMap<>();
        for (String key : List.of(GatewayOptions.OUR_ID, GatewayOptions.OUR_DEPLOYMENT)) {
            text(object, "metadata", key).ifPresent(value -> pairs.put(key, value));
        }
        return Optional.ofNullable(metadata.ourId(pairs));
    }

    /** An event's object has the shape of the API version of its time, so only what never changes is taken from it. */
    private Optional<IntentEvent> intentEvent(JsonElement event) {
        JsonElement intent = event.getAsJsonObject().getAsJsonObject("data").get("object");
        return ourId(intent).flatMap(PaymentId::parse).map(payment -> {
            long created = Long.parseLong(text(intent, "created").orElse("0"));
            return new IntentEvent(text(intent, "id").orElseThrow(), payment, Instant.ofEpochSecond(created));
        });
    }

    private GatewayRefund refund(JsonElement json) {
        return StripeAnswers.of(decode(json, com.stripe.model.Refund.class), metadata);
    }

    /** An intent of ours that cannot be decoded is listed as processing, so that nothing charges again. */
    private GatewayIntent toIntent(JsonElement json, String ourId) {
        try {
            return toIntent(decode(json, PaymentIntent.class));
        } catch (RuntimeException e) {
            String id = text(json, "id").orElseThrow();
            return new GatewayIntent(id, ourId, 0, "", "unreadable", new Answer.Processing(null), Instant.EPOCH, false);
        }
    }

    private GatewayIntent toIntent(PaymentIntent intent) {
        return new GatewayIntent(
                requireNonNull(intent.getId()),
                metadata.ourId(intent.getMetadata()),
                StripeUnits.minorUnits(intent.getAmount(), intent.getCurrency()),
                intent.getCurrency().toUpperCase(Locale.ROOT),
                intent.getStatus(),
                StripeAnswers.of(intent) instanceof Answer.Intent state ? state : new Answer.Processing(null),
                Instant.ofEpochSecond(intent.getCreated()),
                StripeGateway.DISCARDED.getValue().equals(intent.getCancellationReason()));
    }

    private <T> T decode(JsonElement json, Class<T> type) {
        return type.cast(StripeObject.deserializeStripeObject(json.getAsJsonObject(), type, client.getter()));
    }
}
