package dev.payonce.core.charges;

import dev.payonce.outbox.Priority;
import java.util.Locale;

/** Whether money may move now, and if not, why. */
public enum Gate {
    OPEN,
    PAUSED,
    /** Its {@code scheduled_at} is still to come. */
    EARLY,
    EXPIRED,
    /** Its batch was canceled. */
    CANCELED;

    /** The verdict on a row named {@code payment}. A capture is held back by nothing but a pause. */
    public static final String OF_PAYMENT = """
            case when (select pass_gate()) <= %s then 'paused'
                 when payment.status = 'authorized' then 'open'
                 when payment.batch is not null
                      and payment.created_at <= batch_canceled_at(payment.account_seq, payment.batch) then 'canceled'
                 when payment.expires_at <= clock_timestamp() then 'expired'
                 when payment.scheduled_at > now() then 'early'
                 else 'open' end""".formatted(Priority.AS_ASKED);

    public static Gate of(String verdict) {
        return valueOf(verdict.toUpperCase(Locale.ROOT));
    }
}
