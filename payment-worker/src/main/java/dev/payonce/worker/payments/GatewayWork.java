package dev.payonce.worker.payments;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.charges.ChargeState;
import dev.payonce.core.charges.ChargeStore;
import dev.payonce.core.charges.Claim;
import dev.payonce.core.charges.ClaimedPayment;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.AttemptCalls;
import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.core.gateway.GatewayIntent;
import dev.payonce.core.reconciliation.Finding;
import dev.payonce.core.reconciliation.Findings;
import dev.payonce.core.refunds.PostChargeChanges;
import dev.payonce.core.refunds.RefundStore;
import dev.payonce.outbox.CallSchedule;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.AccountWork;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.telemetry.Traces;
import dev.payonce.schema.generated.enums.LaneName;
import dev.payonce.worker.queue.Work;
import dev.payonce.worker.reconciliation.Reconciler;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.springframework.util.function.SingletonSupplier;

/** Claims rows of the payments queue, and picks the attempt that each needs. */
public final class GatewayWork implements Work {
    private final ChargeStore charges;
    private final RefundStore refunds;
    private final Gateway gateway;
    private final CallSchedule schedule;
    private final RefundLists refundLists;
    private final LargePayments largePayments;
    private final Backoff backoff;
    private final PostChargeChanges postChargeChanges;
    private final Findings findings;
    private final OpenIntents openIntents;
    private final Reconciler reconciler;
    private final OutcomeMetrics outcomes;
    private volatile boolean shuttingDown;

    public GatewayWork(
            Database database,
            ChargeStore charges,
            RefundStore refunds,
            Gateway gateway,
            GatewayHealth health,
            CallSchedule schedule,
            MeterRegistry meters) {
        this.charges = charges;
        this.refunds = refunds;
        this.gateway = gateway;
        this.schedule = schedule;
        this.refundLists = new RefundLists(gateway.lists()::refundsOf);
        this.largePayments = new LargePayments(database);
        this.backoff = new Backoff(health);
        this.postChargeChanges = new PostChargeChanges(database);
        this.findings = new Findings(database);
        this.openIntents = new OpenIntents(charges, gateway, backoff, findings);
        this.reconciler = new Reconciler(database, gateway.lists());
        this.outcomes = new OutcomeMetrics(meters);
    }

    @Override
    public LaneName lane() {
        return LaneName.payments;
    }

    @Override
    public List<Job> claim(List<Long> outboxIds) {
        List<Claim> claims = charges.claim(outboxIds);
        // The first refund's attempt reads all the claimed refunds, so that a failure of this read delays no payment.
        var refundJobs = SingletonSupplier.of(() -> refunds.read(claims));
        return claims.stream()
                .map(claim -> new Job(
                        claim.lease(), () -> AccountWork.of(claim.account()).call(() -> attempt(claim, refundJobs))))
                .toList();
    }

    private boolean attempt(Claim claim, Supplier<RefundStore.Jobs> refundJobs) {
        return switch (claim.kind()) {
            case payment -> {
                claim.paymentId().ifPresent(id -> Traces.tag("payment_id", id));
                ClaimedPayment payment = claim.payment();
                yield calls(payment.party(), payment.priority())
                        .run(() -> largePayments.whenRoom(claim.account(), payment, this::attempt));
            }
            case refund -> {
                RefundStore.Job job = refundJobs.get().of(claim);
                var attempt = new RefundAttempt(refunds, gateway, refundLists, backoff, () -> shuttingDown, claim, job);
                yield calls(job.intent(), Priority.INTERACTIVE).run(attempt::run);
            }
            case reconciliation -> calls("reconciliation", Priority.BULK).run(() -> reconciler.run(claim));
            case webhook -> throw new IllegalStateException("A webhook came through the payments queue.");
        };
    }

    private AttemptCalls calls(String party, Priority priority) {
        return new AttemptCalls(backoff.health(), schedule, party, priority == Priority.BULK);
    }

    private boolean attempt(ClaimedPayment payment) {
        ChargeState state = payment.state();
        return switch (state.status()) {
            case PENDING, PROCESSING, UNKNOWN, AUTHORIZED -> charge(payment);
            case SUCCEEDED -> recordRefundsAndDispute(payment, requireNonNull(state.intent()));
            case FAILED, CANCELED -> openIntents.cancel(payment, state);
        };
    }

    private boolean charge(ClaimedPayment payment) {
        long start = System.nanoTime();
        ChargeAttempt attempt = new ChargeAttempt(charges, gateway, backoff, () -> shuttingDown, payment);
        boolean leaseWasValid = attempt.run();
        outcomes.record(payment, attempt.state().status(), Duration.ofNanos(System.nanoTime() - start));
        return attempt.leftIntentOpen() ? openIntents.cancel(payment, attempt.state()) : leaseWasValid;
    }

    private boolean recordRefundsAndDispute(ClaimedPayment payment, String intent) {
        Optional<Answer.Intent> found = gateway.lists().intent(intent).map(GatewayIntent::state);
        if (found.isEmpty()) {
            findings.raise(Finding.missingIntent(payment.request().id().toString(), intent));
        }
        boolean disputed = found.orElse(null) instanceof Answer.Charged charged && charged.disputed();
        return postChargeChanges.writeIfLeased(
                payment.lease(), disputed, found.isEmpty() ? List.of() : refundLists.of(intent));
    }

    @Override
    public void beginShutdown() {
        shuttingDown = true;
    }
}
