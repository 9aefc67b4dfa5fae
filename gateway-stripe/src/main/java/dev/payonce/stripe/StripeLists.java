package dev.payonce.stripe;

import static dev.payonce.stripe.RawPage.text;
import static java.util.Objects.requireNonNull;

import com.google.gson.JsonElement;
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

/** Stripe's lists, which unlike its search never lag. */
final class StripeLists implements GatewayLists {
    private static final long PAGE = 100;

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
    private final StripeMetadata ownership;
    private final PaymentIntentService intents;
    private final RefundService refunds;

    StripeLists(StripeClient client, StripeMetadata ownership) {
        this.client = client;
        this.ownership = ownership;
        this.intents = new PaymentIntentService(client.getter());
        this.refunds = new RefundService(client.getter());
    }

    @Override
    public Page<Entry> intents(Instant from, @Nullable Instant to, @Nullable String after) {
        Map<String, Object> params =
                Map.of("created", between(from, to), "expand", List.of("data." + StripeGateway.CHARGE));
        return read(() -> list("payment_intents", params, after)
                .decode(json -> ourId(json).map(id -> entry(json, id))));
    }

    @Override
    public Page<GatewayRefund> refunds(Instant from, @Nullable Instant to, @Nullable String after) {
        return read(() ->
                list("refunds", Map.of("created", between(from, to)), after).decode(json -> Optional.of(refund(json))));
    }

    @Override
    public Page<Dispute> disputes(Instant from, Instant to, @Nullable String after) {
        return unlessForbidden(() -> list("disputes", Map.of("created", between(from, to)), after)
                        .decode(json -> text(json, "id")
                                .map(id -> new Dispute(
                                        id, text(json, "payment_intent").orElse(null)))))
                .orElseThrow(() -> new Unreadable("our key may not read disputes"));
    }

    @Override
    public Optional<Page<Changed>> changes(Instant from, @Nullable Instant to, @Nullable String after) {
        return unlessForbidden(() -> list("events", Map.of("created", between(from, to), "types", CHANGES), after)
                .decode(this::changed));
    }

    /** One that cannot be decoded may be ours, so it makes the whole list unreadable. */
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
    public Optional<Entry> intent(String id) {
        return unlessMissing(() -> entry(intents.retrieve(id, StripeGateway.WITH_CHARGE, client.options(null))));
    }

    @Override
    public Optional<GatewayRefund> refund(String id) {
        return unlessMissing(() -> StripeAnswers.of(refunds.retrieve(id, client.options(null)), ownership));
    }

    private RawPage list(String resource, Map<String, Object> filter, @Nullable String after) throws StripeException {
        Map<String, Object> params = new HashMap<>(filter);
        params.put("limit", PAGE);
        if (after != null) {
            params.put("starting_after", after);
        }
        ApiRequest request =
                new ApiRequest(BaseAddress.API, RequestMethod.GET, "/v1/" + resource, params, client.options(null));
        StripeObject list = client.getter().request(request, StripeRawJsonObject.class);
        return RawPage.of(list.getRawJsonObject());
    }

    private <T> Optional<T> unlessMissing(StripeClient.Call<T> call) {
        return unless(e -> e instanceof InvalidRequestException && "resource_missing".equals(e.getCode()), call);
    }

    /** Charging needs no such list, so this 403 does not take the gateway down. */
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
        return client.send(Operation.BOOKS, call, trouble -> {
            throw new Unreadable(trouble.reason());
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
        Map<String, String> metadata = new HashMap<>();
        for (String key : List.of(GatewayOptions.OUR_ID, GatewayOptions.OUR_DEPLOYMENT)) {
            text(object, "metadata", key).ifPresent(value -> metadata.put(key, value));
        }
        return Optional.ofNullable(ownership.ourId(metadata));
    }

    /** An event's object has the shape of the API version of its time, so only what never changes is taken from it. */
    private Optional<Changed> changed(JsonElement event) {
        JsonElement intent = event.getAsJsonObject().getAsJsonObject("data").get("object");
        return ourId(intent)
                .flatMap(PaymentId::parse)
                .map(payment -> new Changed(
                        text(intent, "id").orElseThrow(),
                        payment,
                        Instant.ofEpochSecond(
                                Long.parseLong(text(intent, "created").orElse("0")))));
    }

    private GatewayRefund refund(JsonElement json) {
        return StripeAnswers.of(decode(json, com.stripe.model.Refund.class), ownership);
    }

    /** One of ours that cannot be decoded is still listed, as one that may take money, so that nothing charges again. */
    private Entry entry(JsonElement json, String ourId) {
        try {
            return entry(decode(json, PaymentIntent.class));
        } catch (RuntimeException e) {
            return new Entry(
                    text(json, "id").orElseThrow(),
                    ourId,
                    0,
                    "",
                    "unreadable",
                    new Answer.Pending(null),
                    Instant.EPOCH,
                    false);
        }
    }

    private Entry entry(PaymentIntent intent) {
        return new Entry(
                requireNonNull(intent.getId()),
                ownership.ourId(intent.getMetadata()),
                StripeUnits.minorUnits(intent.getAmount(), intent.getCurrency()),
                intent.getCurrency().toUpperCase(Locale.ROOT),
                intent.getStatus(),
                StripeAnswers.of(intent) instanceof Answer.Intent state ? state : new Answer.Pending(null),
                Instant.ofEpochSecond(intent.getCreated()),
                StripeGateway.DISCARDED.getValue().equals(intent.getCancellationReason()));
    }

    private <T> T decode(JsonElement json, Class<T> type) {
        return type.cast(StripeObject.deserializeStripeObject(json.getAsJsonObject(), type, client.getter()));
    }
}
