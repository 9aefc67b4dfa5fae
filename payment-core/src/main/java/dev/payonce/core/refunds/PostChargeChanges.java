package dev.payonce.core.refunds;

import static dev.payonce.schema.generated.Tables.REFUND;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.core.charges.StatusChecks;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Status;
import dev.payonce.core.payments.store.PaymentRepairs;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Records what has happened at the gateway to a payment since it succeeded. */
public record PostChargeChanges(Database database) {
    /**
     * Records a dispute, adopts the refunds that we lack, and has ours read again if the gateway has ended them.
     * False if the payment's lease is no longer valid, and then nothing is written.
     */
    public boolean writeIfLeased(Lease lease, boolean disputed, List<GatewayRefund> listed) {
        long seq = lease.id();
        return database.transaction(sql -> {
            Payments.lock(sql, seq);
            if (!Outbox.finishIfLeased(sql, lease)) {
                return false;
            }
            if (disputed) {
                PaymentRepairs.recordDispute(sql, seq);
            }
            List<Refund> ours = sql.fetch(REFUND, REFUND.PAYMENT_SEQ.eq(seq)).map(Refund::of);
            Map<@Nullable String, Refund> byReference = new HashMap<>();
            // A refund that has no gateway id yet is matched by our own id, unless it has failed and so was never made.
            ours.stream()
                    .filter(refund -> refund.gatewayReference() != null || refund.status() != Status.FAILED)
                    .forEach(refund -> byReference.put(
                            requireNonNullElse(
                                    refund.gatewayReference(), refund.id().toString()),
                            refund));
            for (GatewayRefund seen : listed) {
                Refund refund = byReference.getOrDefault(seen.id(), byReference.get(seen.ourId()));
                if (refund == null && seen.status() != Status.FAILED) {
                    adopt(sql, seq, seen);
                } else if (refund != null && seen.status().isFinal() && seen.status() != refund.status()) {
                    StatusChecks.request(sql, List.of(refund.seq()));
                }
            }
            return true;
        });
    }

    /** One that a restore lost gets its id back, so that a client's replay finds it. */
    private static void adopt(DSLContext sql, long paymentSeq, GatewayRefund seen) {
        if (RefundId.parse(seen.ourId())
                .filter(id -> insert(sql, id, paymentSeq, seen))
                .isEmpty()) {
            insert(sql, RefundId.ofOutside(seen.id()), paymentSeq, seen);
        }
    }

    /** False if the id is taken. */
    private static boolean insert(DSLContext sql, RefundId id, long paymentSeq, GatewayRefund seen) {
        return !NewRefund.insert(sql, List.of(NewRefund.found(id, paymentSeq, seen)))
                .isEmpty();
    }
}
