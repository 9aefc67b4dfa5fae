package dev.payonce.api.console;

import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentFilter;
import dev.payonce.core.search.OwnedPayment;
import dev.payonce.core.search.PaymentSearch;
import dev.payonce.core.search.SearchCriteria;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The customer's other payments, which show whether they were charged twice. Those with the same reference come first.
 * Without a customer, they are the account's other payments with that reference.
 *
 * @param more whether some are left out
 */
record RelatedPayments(List<Payment> shown, boolean more) {
    private static final int MAX_SHOWN = 6;

    static RelatedPayments of(OwnedPayment owned, PaymentSearch search) {
        String customer = owned.payment().request().customer();
        String reference = owned.payment().request().labels().reference();
        List<PaymentFilter> filters = new ArrayList<>();
        if (reference != null) {
            filters.add(PaymentFilter.labeled(reference, customer));
        }
        if (customer != null) {
            filters.add(PaymentFilter.labeled(null, customer));
        }
        List<PaymentSearch.Results> found = filters.stream()
                .map(filter -> search.latest(new SearchCriteria(filter, null, owned.accountId(), null), MAX_SHOWN + 1))
                .toList();
        Set<Long> seen = new HashSet<>(Set.of(owned.payment().seq()));
        List<Payment> others = new ArrayList<>();
        for (PaymentSearch.Results results : found) {
            for (OwnedPayment other : results.items()) {
                if (seen.add(other.payment().seq())) {
                    others.add(other.payment());
                }
            }
        }
        return new RelatedPayments(
                others.stream().limit(MAX_SHOWN).toList(),
                others.size() > MAX_SHOWN || found.stream().anyMatch(results -> results.next() != null));
    }
}
