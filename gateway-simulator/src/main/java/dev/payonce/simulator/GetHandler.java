package dev.payonce.simulator;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Answers the GETs of Stripe's API. */
record GetHandler(Ledger ledger) {
    private static final int DEFAULT_LIMIT = 10;
    private static final int MAX_LIMIT = 100;
    private static final int MAX_EVENT_TYPES = 20;
    private static final long EVENT_LIFE_MILLIS = Duration.ofDays(30).toMillis();
    private static final List<String> PAGING =
            List.of("limit", "starting_after", "created[gt]", "created[gte]", "created[lt]", "created[lte]");

    ObjectNode retrieve(StripeRequest call) {
        if (call.aboutRefunds()) {
            call.params().allowOnly();
            return StripeJson.refund(ledger.refunds.get("id", call.id()));
        }
        call.params().allowOnly("expand[");
        return StripeJson.intent(
                ledger.intents.get("id", call.id()), call.params().arrayOf("expand", "latest_charge"));
    }

    ObjectNode list(StripeRequest call) {
        var params = call.params();
        allowPagingAnd(params, call.aboutRefunds() ? "payment_intent" : "expand[");
        var period = Period.of(params);
        if (call.resource().equals("disputes")) {
            var after = params.text("starting_after");
            var disputed = ledger.intents.all().stream()
                    .limit(after == null ? Long.MAX_VALUE : Math.max(0, Table.position(after)))
                    .filter(Intent::disputed)
                    .toList();
            return page("/v1/disputes", disputed, params, i -> period.contains(i.disputedAt()), StripeJson::dispute);
        }
        if (!call.aboutRefunds()) {
            boolean expand = params.arrayOf("expand", "data.latest_charge");
            var older = older(ledger.intents.all(), params, id -> ledger.intents.find(id) != null);
            var intents = period.slice(older, i -> i.terms().created());
            return page("/v1/payment_intents", intents, params, _ -> true, i -> StripeJson.intent(i, expand));
        }
        var older = older(ledger.refunds.all(), params, id -> ledger.refunds.find(id) != null);
        var intent = params.text("payment_intent");
        var refunds = intent == null ? older : ledger.refundsOf(ledger.intents.get("payment_intent", intent));
        return page(
                "/v1/refunds",
                period.slice(refunds, Refund::created),
                params,
                refund -> Table.position(refund.id()) < older.size(),
                StripeJson::refund);
    }

    ObjectNode events(Params params, long lagMillis) {
        allowPagingAnd(params, "type", "types[");
        var types = eventTypes(params);
        long now = System.currentTimeMillis();
        var older = older(ledger.events.all(), params, ledger.events::contains);
        var listed = new Period(now - EVENT_LIFE_MILLIS, lagMillis == 0 ? Long.MAX_VALUE : now - lagMillis)
                .slice(older, Event::at);
        return page(
                "/v1/events",
                Period.of(params).slice(listed, Event::created),
                params,
                event -> types.contains(event.type()),
                StripeJson::event);
    }

    /** {@code type} may name a group, as in {@code refund.*}. */
    private static List<Event.Type> eventTypes(Params params) {
        var type = params.text("type");
        var types = params.array("types");
        if (types.size() > MAX_EVENT_TYPES || (type != null && !types.isEmpty())) {
            throw ApiError.parameter(null, "types", "Send either type, or at most " + MAX_EVENT_TYPES + " types.")
                    .raise();
        }
        Predicate<String> wanted;
        if (type == null) {
            wanted = label -> types.isEmpty() || types.contains(label);
        } else if (type.endsWith("*")) {
            wanted = label -> label.startsWith(type.substring(0, type.length() - 1));
        } else {
            wanted = type::equals;
        }
        return Arrays.stream(Event.Type.values())
                .filter(each -> wanted.test(each.label))
                .toList();
    }

    private static void allowPagingAnd(Params params, String... names) {
        params.allowOnly(Stream.concat(PAGING.stream(), Stream.of(names)).toArray(String[]::new));
    }

    /** The rows before the one that {@code starting_after} names. */
    private static <T> List<T> older(List<T> oldestFirst, Params params, Predicate<String> exists) {
        var after = params.text("starting_after");
        if (after != null && !exists.test(after)) {
            throw ApiError.missing("starting_after", after).raise();
        }
        return after == null ? oldestFirst : oldestFirst.subList(0, Table.position(after));
    }

    private static <T> ObjectNode page(
            String url, List<T> oldestFirst, Params params, Predicate<T> wanted, Function<T, ObjectNode> render) {
        long limit = params.integer("limit", DEFAULT_LIMIT);
        if (limit < 1 || limit > MAX_LIMIT) {
            throw ApiError.parameter("parameter_invalid_integer", "limit", "The limit must be from 1 to 100.")
                    .raise();
        }
        var page = Json.object().put("object", "list").put("url", url).put("has_more", false);
        var data = page.putArray("data");
        for (T row : oldestFirst.reversed()) {
            if (wanted.test(row)) {
                if (data.size() == limit) {
                    return page.put("has_more", true);
                }
                data.add(render.apply(row));
            }
        }
        return page;
    }

    /** Both ends are included. */
    private record Period(long first, long last) {
        static Period of(Params params) {
            return new Period(
                    Math.max(params.integer("created[gte]", 0), params.integer("created[gt]", -1) + 1),
                    Math.min(
                            params.integer("created[lte]", Long.MAX_VALUE),
                            params.integer("created[lt]", Long.MAX_VALUE) - 1));
        }

        boolean contains(long time) {
            return time >= first && time <= last;
        }

        /** Finds the rows of this period without reading the others. They must be in order of time. */
        <T> List<T> slice(List<T> oldestFirst, ToLongFunction<T> time) {
            int start = countWhile(oldestFirst, row -> time.applyAsLong(row) < first);
            int end = countWhile(oldestFirst, row -> time.applyAsLong(row) <= last);
            return oldestFirst.subList(start, Math.max(start, end));
        }

        private static <T> int countWhile(List<T> rows, Predicate<T> test) {
            return -1 - Collections.binarySearch(rows, null, (row, _) -> test.test(row) ? -1 : 1);
        }
    }
}
