package dev.payonce.worker.reconciliation;

import dev.payonce.core.charges.Claim;
import dev.payonce.core.charges.StatusChecks;
import dev.payonce.core.gateway.GatewayIntent;
import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.reconciliation.ReconciliationRun;
import dev.payonce.core.refunds.GatewayRefund;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.refunds.RefundId;
import dev.payonce.core.refunds.Refunds;
import dev.payonce.core.restores.LostIntents;
import dev.payonce.outbox.Lane;
import dev.payonce.platform.db.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Does one step of a reconciliation. A run first notes the payments and refunds that succeeded in our records. It then
 * matches them with the gateway's lists, a page at a time, and last asks for each one that the lists did not show.
 */
public record Reconciler(Database database, GatewayLists lists) {
    /** About five minutes of backing off. */
    private static final int MAX_FAILURES = 30;

    /** A refund can fail 30 days later, so the hourly run compares refunds this far back. */
    private static final Duration REFUNDS_CAN_FAIL_FOR = Duration.ofDays(35);

    /** How long one step goes on with chunks that need no call. */
    private static final Duration MAX_STEP = Duration.ofSeconds(2);

    /** False if the lease was lost. */
    public boolean run(Claim claim) {
        ReconciliationRun run = ReconciliationRun.read(database, claim.lease());
        Comparison comparison = new Comparison(claim.claimedAt(), run.from());
        try {
            return switch (run.phase()) {
                case our_payments -> inChunks(run, bookmark -> run.expectSome(false, bookmark));
                case our_refunds -> inChunks(run, bookmark -> run.expectSome(true, bookmark));
                case intents -> intents(run, comparison);
                case refunds -> refunds(run, comparison);
                // An intent in the range shows its own dispute. The hourly run also finds disputes of older payments.
                case disputes -> run.isHourly() ? disputes(run) : run.advance(null, 0);
                case unlisted -> unlisted(run, comparison);
                case adoption -> run.repairs() ? adopt(run) : run.advance(null, 0);
            };
        } catch (GatewayLists.Unreadable e) {
            if (claim.lease().failures() < MAX_FAILURES) {
                throw e;
            }
            return run.fail("The gateway could not be read: " + e.getMessage());
        }
    }

    private static boolean inChunks(ReconciliationRun run, Function<@Nullable String, @Nullable String> chunk) {
        long start = System.nanoTime();
        String bookmark = run.bookmark();
        do {
            bookmark = chunk.apply(bookmark);
        } while (bookmark != null && System.nanoTime() - start < MAX_STEP.toNanos());
        return run.advance(bookmark, 0);
    }

    private boolean adopt(ReconciliationRun run) {
        LostIntents lostIntents = new LostIntents(database);
        lostIntents.awaitAccepts();
        return inChunks(run, _ -> lostIntents.adoptSome() ? "more" : null);
    }

    private boolean intents(ReconciliationRun run, Comparison comparison) {
        GatewayLists.Page<GatewayIntent> page = lists.intents(run.from(), run.to(), run.bookmark());
        Map<PaymentId, Payment> ours =
                new Payments(database).byId(page.collect(intent -> PaymentId.parse(intent.ourId())));
        for (GatewayIntent intent : page.items()) {
            comparison.intent(
                    intent, PaymentId.parse(intent.ourId()).map(ours::get).orElse(null));
        }
        return commitPage(run, comparison, page.next());
    }

    private boolean refunds(ReconciliationRun run, Comparison comparison) {
        Instant from = run.isHourly() ? run.from().minus(REFUNDS_CAN_FAIL_FOR) : run.from();
        GatewayLists.Page<GatewayRefund> page = lists.refunds(from, run.to(), run.bookmark());
        var byIntent = new Payments(database).byIntent(page.collect(listed -> Optional.ofNullable(listed.intent())));
        var byReference = new Refunds(database).byReference(page.collect(listed -> Optional.of(listed.id())));
        var byId = new Refunds(database).byId(page.collect(listed -> RefundId.parse(listed.ourId())));
        for (GatewayRefund listed : page.items()) {
            Refund named = RefundId.parse(listed.ourId()).map(byId::get).orElse(null);
            comparison.refund(listed, byIntent.get(listed.intent()), byReference.get(listed.id()), named);
        }
        return commitPage(run, comparison, page.next());
    }

    private boolean disputes(ReconciliationRun run) {
        GatewayLists.Page<String> page = lists.disputedIntents(run.from(), run.to(), run.bookmark());
        List<Long> newlyDisputed = new Payments(database)
                .byIntent(page.items()).values().stream()
                        .filter(payment -> !payment.balance().disputed())
                        .map(Payment::seq)
                        .toList();
        new StatusChecks(database).request(newlyDisputed);
        return run.advance(page.next(), 0);
    }

    /** Reads what the lists did not show. Most of it was simply made at the gateway before the range began. */
    private boolean unlisted(ReconciliationRun run, Comparison comparison) {
        List<Long> seqs = run.unmatched(Lane.TOKENS_PER_ROW);
        for (long seq : seqs) {
            new Payments(database).bySeq(seq).ifPresent(payment -> comparison.unlisted(payment, lists::intent));
            new Refunds(database).bySeq(seq).ifPresent(refund -> comparison.unlisted(refund, lists::refund));
        }
        return commitPage(
                run, comparison, seqs.isEmpty() ? null : seqs.getLast().toString());
    }

    private boolean commitPage(ReconciliationRun run, Comparison comparison, @Nullable String bookmark) {
        if (run.repairs()) {
            new LostIntents(database).remember(comparison.lost);
        }
        new StatusChecks(database).request(comparison.paymentsToCheck);
        new StatusChecks(database).request(comparison.refundsToCheck);
        run.record(comparison.findings, comparison.matched);
        return run.advance(bookmark, comparison.matched.size());
    }
}
