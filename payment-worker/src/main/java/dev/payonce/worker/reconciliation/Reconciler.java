package dev.payonce.worker.reconciliation;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.charges.Claim;
import dev.payonce.core.charges.StatusChecks;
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
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Does one step of a reconciliation. A run first notes what succeeded by our books, then ticks that off against the
 * gateway's lists, a page at a time, and then asks for whatever the lists did not show.
 */
public final class Reconciler {
    /** About five minutes of backing off. */
    private static final int MAX_FAILURES = 30;

    /** A refund can fail 30 days later, so the hourly run looks this far back at refunds. */
    private static final Duration REFUNDS_CAN_FAIL_FOR = Duration.ofDays(35);

    /** How long one step goes on with chunks that need no call. */
    private static final Duration TURN = Duration.ofSeconds(2);

    private final Database database;
    private final GatewayLists books;
    private final Payments payments;
    private final Refunds refunds;
    private final StatusChecks wakes;
    private final LostIntents lostIntents;

    public Reconciler(Database database, GatewayLists books) {
        this.database = database;
        this.books = books;
        this.payments = new Payments(database);
        this.refunds = new Refunds(database);
        this.wakes = new StatusChecks(database);
        this.lostIntents = new LostIntents(database);
    }

    /** False if the lease has passed on. */
    public boolean run(Claim claim) {
        ReconciliationRun run = new ReconciliationRun(database, claim.lease());
        Comparison comparison = new Comparison(claim.claimedAt(), run.from());
        try {
            return switch (run.phase()) {
                case our_payments -> inChunks(run, bookmark -> run.expectSome(false, bookmark));
                case our_refunds -> inChunks(run, bookmark -> run.expectSome(true, bookmark));
                case intents -> intents(run, comparison);
                case refunds -> refunds(run, comparison);
                // A dispute of a payment in the range shows in its intent. The hourly run must find those of older
                // ones.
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
        } while (bookmark != null && System.nanoTime() - start < TURN.toNanos());
        return run.advance(bookmark, 0);
    }

    private boolean adopt(ReconciliationRun run) {
        lostIntents.awaitAccepts();
        return inChunks(run, _ -> lostIntents.adoptSome() ? "more" : null);
    }

    private boolean intents(ReconciliationRun run, Comparison comparison) {
        GatewayLists.Page<GatewayLists.Entry> page = books.intents(run.from(), run.to(), run.bookmark());
        Map<PaymentId, Payment> ours = payments.byId(page.items().stream()
                .flatMap(entry -> PaymentId.parse(entry.ourId()).stream())
                .toList());
        for (GatewayLists.Entry entry : page.items()) {
            comparison.intent(
                    entry, PaymentId.parse(entry.ourId()).map(ours::get).orElse(null));
        }
        return goOn(run, comparison, page.next());
    }

    private boolean refunds(ReconciliationRun run, Comparison comparison) {
        Instant from = run.isHourly() ? run.from().minus(REFUNDS_CAN_FAIL_FOR) : run.from();
        GatewayLists.Page<GatewayRefund> page = books.refunds(from, run.to(), run.bookmark());
        List<GatewayRefund> listed = page.items();
        Map<String, Payment> byIntent = payments.byIntent(listed.stream()
                .map(GatewayRefund::intent)
                .filter(Objects::nonNull)
                .toList());
        Map<String, Refund> byReference =
                refunds.byReference(listed.stream().map(GatewayRefund::id).toList());
        Map<RefundId, Refund> byId = refunds.byId(listed.stream()
                .flatMap(seen -> RefundId.parse(seen.ourId()).stream())
                .toList());
        for (GatewayRefund seen : listed) {
            comparison.refund(
                    seen,
                    byIntent.get(seen.intent()),
                    byReference.get(seen.id()),
                    RefundId.parse(seen.ourId()).map(byId::get).orElse(null));
        }
        return goOn(run, comparison, page.next());
    }

    private boolean disputes(ReconciliationRun run) {
        GatewayLists.Page<GatewayLists.Dispute> page = books.disputes(run.from(), run.to(), run.bookmark());
        wakes.payments(payments
                .byIntent(page.items().stream()
                        .map(GatewayLists.Dispute::intent)
                        .filter(Objects::nonNull)
                        .toList())
                .values()
                .stream()
                .filter(payment -> !payment.balance().disputed())
                .map(Payment::seq)
                .toList());
        return run.advance(page.next(), 0);
    }

    /** Most of these were simply made at the gateway before the range began. */
    private boolean unlisted(ReconciliationRun run, Comparison comparison) {
        List<Long> seqs = run.unmatched(Lane.TOKENS_PER_ROW);
        for (long seq : seqs) {
            payments.bySeq(seq)
                    .ifPresent(payment -> books.intent(requireNonNull(payment.gatewayReference()))
                            .ifPresentOrElse(
                                    entry -> comparison.terms(entry, payment), () -> comparison.missing(payment)));
            refunds.bySeq(seq)
                    .ifPresent(refund -> books.refund(requireNonNull(refund.gatewayReference()))
                            .ifPresentOrElse(seen -> comparison.terms(seen, refund), () -> comparison.missing(refund)));
        }
        return goOn(run, comparison, seqs.isEmpty() ? null : seqs.getLast().toString());
    }

    private boolean goOn(ReconciliationRun run, Comparison comparison, @Nullable String bookmark) {
        if (run.repairs()) {
            lostIntents.remember(comparison.lost);
        }
        wakes.payments(comparison.paymentsToRead);
        wakes.refunds(comparison.refundsToRead);
        run.record(comparison.findings, comparison.shown);
        return run.advance(bookmark, comparison.shown.size());
    }
}
