package dev.payonce.worker;

import dev.payonce.core.charges.ChargeState;
import dev.payonce.core.charges.ChargeStore;
import dev.payonce.core.charges.Claim;
import dev.payonce.core.payments.Status;
import dev.payonce.core.refunds.RefundStore;
import dev.payonce.platform.telemetry.Traces;
import dev.payonce.worker.attempts.AttemptContext;
import dev.payonce.worker.attempts.Work;
import dev.payonce.worker.charges.ChargeAttempt;
import dev.payonce.worker.charges.OpenIntents;
import dev.payonce.worker.charges.PaymentSync;
import dev.payonce.worker.reconciliation.Reconciler;
import dev.payonce.worker.refunds.RefundAttempt;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/** The rows of the payments queue, all of which lead to the gateway. */
final class GatewayWork implements Work {
    private final ChargeStore charges;
    private final RefundStore refunds;
    private final PaymentSync sync;
    private final OpenIntents openIntents;
    private final Reconciler reconciler;
    private final AttemptContext shift;
    private final OutcomeMetrics outcomes;

    GatewayWork(
            ChargeStore charges,
            RefundStore refunds,
            PaymentSync sync,
            OpenIntents openIntents,
            Reconciler reconciler,
            AttemptContext shift,
            OutcomeMetrics outcomes) {
        this.charges = charges;
        this.refunds = refunds;
        this.sync = sync;
        this.openIntents = openIntents;
        this.reconciler = reconciler;
        this.shift = shift;
        this.outcomes = outcomes;
    }

    @Override
    public String lane() {
        return "payments";
    }

    @Override
    public List<Job> claim(List<Long> outboxIds) {
        List<Claim> claims = charges.claim(outboxIds);
        // Read by the first refund's attempt, so that a failure of the read holds up no payment.
        var refundJobs = SingletonSupplier.of(() -> refunds.read(claims));
        return claims.stream()
                .map(claim -> new Job(claim.lease(), () -> shift.pulse().metered(() -> attempt(claim, refundJobs))))
                .toList();
    }

    private boolean attempt(Claim claim, Supplier<RefundStore.Jobs> refundJobs) {
        return switch (claim.kind()) {
            case payment -> {
                claim.paymentId().ifPresent(id -> Traces.tag("payment_id", id));

                ChargeState progress = claim.progress();
                yield switch (progress.status()) {
                    case SUCCEEDED -> sync.run(claim);
                    case FAILED, CANCELED -> openIntents.cancel(claim, progress);
                    case PENDING, PROCESSING, UNKNOWN, AUTHORIZED -> charge(claim, progress.status());
                };
            }
            case refund ->
                new RefundAttempt(refunds, shift, claim, refundJobs.get().of(claim)).run();
            case reconciliation -> reconciler.run(claim);
            case webhook -> throw new IllegalStateException("A webhook came through the payments queue.");
        };
    }

    private boolean charge(Claim claim, Status before) {
        long start = System.nanoTime();
        ChargeAttempt attempt = new ChargeAttempt(charges, shift, claim);
        boolean held = attempt.run();
        outcomes.record(claim, before, attempt.progress().status(), Duration.ofNanos(System.nanoTime() - start));
        return attempt.leftIntentOpen() ? openIntents.cancel(claim, attempt.progress()) : held;
    }

    @Override
    public void windDown() {
        shift.end();
    }
}
