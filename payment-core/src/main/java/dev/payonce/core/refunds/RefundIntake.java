package dev.payonce.core.refunds;

import static dev.payonce.schema.generated.Tables.PAYMENT;
import static dev.payonce.schema.generated.Tables.REFUND;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static org.jooq.impl.DSL.any;

import dev.payonce.core.payments.GatewayLimits;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Refusal;
import dev.payonce.core.payments.Status;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.GroupCommit;
import dev.payonce.platform.db.GroupCommit.RowLocks;
import dev.payonce.platform.db.OverloadedException;
import dev.payonce.schema.generated.tables.records.PaymentRecord;
import dev.payonce.schema.generated.tables.records.RefundRecord;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Accepts concurrent refunds in one transaction. Each amount is reserved under its payment's row lock, so a refund sees
 * what the others have left.
 */
public final class RefundIntake implements AutoCloseable {
    /** More than an API admits, so that only an account's own share refuses its request. */
    private static final int MAX_QUEUED = 1024;

    sealed interface Verdict {}

    public record Accepted(Refund refund, boolean replayed) implements Verdict {}

    private record Refused(Refusal refusal) implements Verdict {}

    private final GroupCommit<RefundRequest, Verdict> group;
    private final GatewayLimits limits;

    public RefundIntake(Database database, GatewayLimits limits, MeterRegistry meters) {
        this.limits = limits;
        this.group = new GroupCommit<>(
                "accept refund",
                MAX_QUEUED,
                meters,
                (requests, locks) -> database.transaction(sql -> acceptAll(sql, requests, locks)));
    }

    /** Returns after the commit, or throws a {@link Refusal}. */
    public Accepted accept(RefundRequest request) {
        // The second try finds a refund with the same key that was made for another payment at the same moment.
        Verdict verdict = group.submit(request)
                .or(() -> group.submit(request))
                .orElseThrow(() -> new OverloadedException("Its key is being used by another request."));
        return switch (verdict) {
            case Accepted accepted -> accepted;
            case Refused refused -> throw refused.refusal();
        };
    }

    /** The amount that a refund would have now, where null asks for all that is left. Throws its {@link Refusal}. */
    public long check(Payment payment, @Nullable Long amount) {
        String currency = payment.request().money().currency().getCurrencyCode();
        return amount(payment.status(), currency, payment.balance().refundable(), amount);
    }

    /** Takes one request for each payment and each key. Any other then runs alone, and sees what that one did. */
    private List<Optional<Verdict>> acceptAll(DSLContext sql, List<RefundRequest> requests, RowLocks locks) {
        Map<Long, PaymentRecord> untouched = lock(sql, requests, locks);
        UUID[] ids = requests.stream().map(request -> request.id().hash()).toArray(UUID[]::new);
        Map<UUID, RefundRecord> known =
                sql.fetch(REFUND, REFUND.ID.eq(any(ids))).intoMap(REFUND.ID);
        IdentityHashMap<RefundRequest, Verdict> verdicts = new IdentityHashMap<>();
        Map<RefundId, NewRefund> fresh = new HashMap<>();
        for (RefundRequest request : requests) {
            RefundRecord earlier = known.get(request.id().hash());
            PaymentRecord payment = untouched.remove(request.payment().seq());
            try {
                if (earlier != null) {
                    verdicts.put(request, replay(earlier, request));
                } else if (payment != null && !fresh.containsKey(request.id())) {
                    fresh.put(request.id(), NewRefund.of(request, amount(sql, payment, request)));
                }
            } catch (Refusal refusal) {
                verdicts.put(request, new Refused(refusal));
            }
        }
        for (Refund created : NewRefund.insert(sql, List.copyOf(fresh.values()))) {
            verdicts.put(requireNonNull(fresh.get(created.id())).asked(), new Accepted(created, false));
        }
        return requests.stream()
                .map(request -> Optional.ofNullable(verdicts.get(request)))
                .toList();
    }

    private static Map<Long, PaymentRecord> lock(DSLContext sql, List<RefundRequest> requests, RowLocks locks) {
        Long[] seqs = requests.stream().map(request -> request.payment().seq()).toArray(Long[]::new);
        var lock = sql.select(PAYMENT.SEQ, PAYMENT.STATUS, PAYMENT.VERSION, PAYMENT.CURRENCY, PAYMENT.AMOUNT_REFUNDABLE)
                .from(PAYMENT)
                .where(PAYMENT.SEQ.eq(any(seqs)))
                .forNoKeyUpdate();
        return (locks == RowLocks.SKIP ? lock.skipLocked() : lock)
                .fetchInto(PAYMENT)
                .intoMap(PAYMENT.SEQ);
    }

    private long amount(Status status, String currency, long refundable, @Nullable Long asked) {
        if (status != Status.SUCCEEDED) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "Only a payment that has succeeded can be refunded, and this one is " + status + ".");
        }
        if (refundable == 0) {
            throw new Refusal(Refusal.Kind.AMOUNT, "cannot be refunded, since nothing is left");
        }
        long amount = requireNonNullElse(asked, refundable);
        limits.checkPart(amount, currency, refundable, "what is left to refund");
        return amount;
    }

    private long amount(DSLContext sql, PaymentRecord payment, RefundRequest request) {
        long amount = amount(
                Status.of(payment.getStatus()), payment.getCurrency(), payment.getAmountRefundable(), request.amount());
        // Every refund raises its payment's version, so most payments need no count.
        if (payment.getVersion() > Refund.MAX_PER_PAYMENT
                && sql.fetchCount(REFUND, REFUND.PAYMENT_SEQ.eq(payment.getSeq())) >= Refund.MAX_PER_PAYMENT) {
            throw new Refusal(Refusal.Kind.CONFLICT, "A payment takes at most " + Refund.MAX_PER_PAYMENT + " refunds.");
        }
        return amount;
    }

    /** One that a restore lost and that was found again at the gateway has no fingerprint. */
    private static Accepted replay(RefundRecord known, RefundRequest request) {
        boolean same = known.getFingerprint() == null
                ? known.getPaymentSeq() == request.payment().seq()
                        && (request.amount() == null || request.amount().equals(known.getAmount()))
                : known.getFingerprint().equals(request.fingerprint());
        if (!same) {
            throw new Refusal(Refusal.Kind.KEY_REUSED, request.id().toString());
        }
        return new Accepted(Refund.of(known), true);
    }

    @Override
    public void close() {
        group.close();
    }
}
