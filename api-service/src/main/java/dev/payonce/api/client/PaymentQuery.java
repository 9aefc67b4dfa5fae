package dev.payonce.api.client;

import dev.payonce.api.http.IdempotencyKey;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Query;
import dev.payonce.core.ListPosition;
import dev.payonce.core.payments.PaymentFilter;
import dev.payonce.core.payments.Status;
import dev.payonce.core.search.PaymentSearch;
import dev.payonce.core.search.SearchCriteria;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The query of a list of payments. */
public record PaymentQuery(PaymentFilter filter, @Nullable ListPosition after, int limit) {
    public static PaymentQuery of(Query query) {
        PaymentFilter filter = new PaymentFilter(
                status(query.text("status")),
                query.text("reference"),
                query.text("batch"),
                query.text("customer"),
                query.text("gateway_reference"),
                query.text("idempotency_key"),
                query.time("created_from"),
                query.time("created_to"),
                query.time("succeeded_from"),
                query.time("succeeded_to"));
        ListPosition after = query.position();
        int limit = query.limit();
        query.check();
        return new PaymentQuery(filter, after, limit);
    }

    /** With an idempotency key, it is the page of the first of its spellings that has a payment. */
    public PaymentSearch.Results page(PaymentSearch search, Function<PaymentFilter, SearchCriteria> criteria) {
        String key = filter.idempotencyKey();
        if (key == null) {
            return search.page(criteria.apply(filter), after, limit);
        }
        return IdempotencyKey.ofFilter(key).spellings().stream()
                .map(spelling -> search.page(criteria.apply(withKey(spelling)), after, limit))
                .filter(found -> !found.items().isEmpty())
                .findFirst()
                .orElse(new PaymentSearch.Results(List.of(), null));
    }

    private PaymentFilter withKey(String key) {
        return new PaymentFilter(
                filter.status(),
                filter.reference(),
                filter.batch(),
                filter.customer(),
                filter.gatewayReference(),
                key,
                filter.createdFrom(),
                filter.createdTo(),
                filter.succeededFrom(),
                filter.succeededTo());
    }

    public static @Nullable Status status(@Nullable String text) {
        return text == null
                ? null
                : Arrays.stream(Status.values())
                        .filter(status -> status.toString().equalsIgnoreCase(text.strip()))
                        .findFirst()
                        .orElseThrow(() ->
                                Problem.badParameter("status", "must be one of " + Arrays.toString(Status.values())));
    }
}
