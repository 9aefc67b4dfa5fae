package dev.payonce.worker.payments;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.refunds.GatewayRefund;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lists an intent's refunds once for all the attempts that are waiting to. Each gets a list that was begun after it
 * asked, so it is as new as its own would have been.
 */
final class RefundLists {
    private final class OfIntent {
        int askers;
        volatile long listsBegun;
        private @Nullable Supplier<List<GatewayRefund>> latest;

        synchronized List<GatewayRefund> laterThan(long begunWhenAsked, String intent) {
            if (listsBegun == begunWhenAsked) {
                listsBegun = begunWhenAsked + 1;
                // If listing ends with an Error, those who wait must not get the list before it.
                latest = null;
                latest = list(intent);
            }
            return requireNonNull(latest).get();
        }
    }

    private final Function<String, List<GatewayRefund>> gateway;
    private final Map<String, OfIntent> byIntent = new HashMap<>();

    RefundLists(Function<String, List<GatewayRefund>> gateway) {
        this.gateway = gateway;
    }

    List<GatewayRefund> of(String intent) {
        OfIntent shared = join(intent);
        try {
            return shared.laterThan(shared.listsBegun, intent);
        } finally {
            leave(intent);
        }
    }

    /** A failure is shared too, or each attempt would wait for the timeouts of all before it. */
    private Supplier<List<GatewayRefund>> list(String intent) {
        try {
            List<GatewayRefund> refunds = gateway.apply(intent);
            return () -> refunds;
        } catch (RuntimeException failure) {
            return () -> {
                throw failure;
            };
        }
    }

    private synchronized OfIntent join(String intent) {
        OfIntent shared = byIntent.computeIfAbsent(intent, _ -> new OfIntent());
        shared.askers++;
        return shared;
    }

    private synchronized void leave(String intent) {
        if (--requireNonNull(byIntent.get(intent)).askers == 0) {
            byIntent.remove(intent);
        }
    }
}
