package dev.payonce.api.http;

import dev.payonce.core.ListPosition;
import dev.payonce.core.payments.PaymentFilter;
import dev.payonce.core.payments.Status;
import dev.payonce.core.requests.IdempotencyKey;
import dev.payonce.core.search.OwnedPayment;
import dev.payonce.core.search.PaymentSearch;
import dev.payonce.core.search.SearchCriteria;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The list of payments, whose filters are the same in both APIs. */
@Component
public record PaymentLists(PaymentSearch search, Admission admission) {
    /** The scope restricts the query's filter to the payments that the caller may see. */
    public Page<OwnedPayment> page(Query query, Function<PaymentFilter, SearchCriteria> scope) {
        Status status = status(query.nonEmptyText("status"));
        String reference = query.text("reference");
        String batch = query.text("batch");
        String customer = query.text("customer");
        String intent = query.text("gateway_reference");
        String key = query.text("idempotency_key");
        Instant createdFrom = query.time("created_from");
        Instant createdTo = query.time("created_to");
        Instant paidFrom = query.time("succeeded_from");
        Instant paidTo = query.time("succeeded_to");
        ListPosition after = query.position();
        int limit = query.limit();
        query.check();
        admission.admitList();
        Function<@Nullable String, Page<OwnedPayment>> pageWithKey = spelling -> {
            PaymentFilter filter = new PaymentFilter(
                    status, reference, batch, customer, intent, spelling, createdFrom, createdTo, paidFrom, paidTo);
            PaymentSearch.Results found = search.page(scope.apply(filter), after, limit);
            return new Page<>(found.items(), found.next() == null ? null : Page.cursor(found.next()));
        };
        if (key == null) {
            return pageWithKey.apply(null);
        }
        return IdempotencyKey.of(key).spellings().stream()
                .map(pageWithKey)
                .filter(page -> !page.data().isEmpty())
                .findFirst()
                .orElse(new Page<>(List.of(), null));
    }

    public static @Nullable Status status(@Nullable String text) {
        if (text == null) {
            return null;
        }
        return Arrays.stream(Status.values())
                .filter(status -> status.toString().equalsIgnoreCase(text.strip()))
                .findFirst()
                .orElseThrow(() -> Problems.badParameter("status", "must be one of " + List.of(Status.values())));
    }
}
