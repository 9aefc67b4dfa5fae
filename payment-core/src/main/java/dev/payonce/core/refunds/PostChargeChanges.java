package dev.payonce.core.refunds;

import static dev.payonce.schema.generated.Tables.REFUND;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.core.charges.StatusChecks;
import dev.payonce.core.events.Announce;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Books what has happened at the gateway to a payment since it succeeded. */
public final class PostChargeChanges {
    private static final String DISPUTE =
            """
            with altered as (
                update payment set version = version + 1, updated_at = now(), disputed = true
                where seq = ? and not disputed returning %s)
            %s
            """.formatted(Announce.PAYMENT_COLUMNS, Announce.payments("altered", "'payment.disputed'"));

    private final Database database;

    public PostChargeChanges(Database database) {
        this.database = database;
    }

    /**
     * Records a dispute, adopts the refunds that we lack, and wakes those of ours that the gateway has ended since.
     * False if the payment's lease has passed on, and then nothing is written.
     */
    public boolean writeIfLeased(Lease lease, boolean disputed, List<GatewayRefund> listed) {
        long seq = lease.id();
        return database.transaction(sql -> {
            Payments.lock(sql, seq);
            if (!Outbox.finishIfLeased(sql, lease)) {
                return false;
            }
            if (disputed) {
                sql.execute(DISPUTE, seq);
            }
            List<Refund> ours = sql.fetch(REFUND, REFUND.PAYMENT_SEQ.eq(seq)).map(Refund::of);
            Map<@Nullable String, Refund> byReference = new HashMap<>();
            // Until a refund has been seen, our id stands for the gateway's. One that failed unseen stands for none.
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
                    StatusChecks.refunds(sql, List.of(refund.seq()));
                }
            }
            return true;
        });
    }

    /** One that a restore lost gets its id back, so that a client's replay finds it. */
    private static void adopt(DSLContext sql, long paymentSeq, GatewayRefund seen) {
        if (RefundId.parse(seen.ourId())
                .filter(id -> book(sql, id, paymentSeq, seen))
                .isEmpty()) {
            book(sql, RefundId.ofOutside(seen.id()), paymentSeq, seen);
        }
    }

    /** False if the id is taken. */
    private static boolean book(DSLContext sql, RefundId id, long paymentSeq, GatewayRefund seen) {
        return !NewRefund.book(sql, List.of(NewRefund.found(id, paymentSeq, seen)))
                .isEmpty();
    }
}
