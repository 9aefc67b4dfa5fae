package dev.payonce.core.charges;

import dev.payonce.outbox.Priority;
import dev.payonce.schema.Migration;
import java.util.Locale;

/** Whether money may move now, and if not, why. */
public enum SendPermission {
    GRANTED,
    /** An operator has paused it, or the database has yet to be checked for lost commits. */
    PAUSED,
    /** Its {@code scheduled_at} is still to come. */
    TOO_EARLY,
    EXPIRED,
    /** Its batch was canceled. */
    BATCH_CANCELED,
    /** A restore may have lost its cancel. */
    HELD;

    /** SQL for the most urgent priority that may move no money. */
    public static final String PAUSED_FROM = "(select pass_gate(%d))".formatted(Migration.VERSION);

    /** SQL for whether a row named {@code payment} falls under a cancel of its batch. */
    public static final String BATCH_IS_CANCELED =
            "payment.batch is not null and batch_is_canceled(payment.account_seq, payment.batch, payment.created_at)";

    /** The verdict on a row named {@code payment}. A capture is held back by nothing but a pause. */
    public static final String OF_PAYMENT = """
            case when %s <= %s then 'paused'
                 when payment.status = 'authorized' then 'granted'
                 when %s then 'batch_canceled'
                 when payment.expires_at <= clock_timestamp() then 'expired'
                 when payment.scheduled_at > now() then 'too_early'
                 when payment.created_at < (select held_before()) then 'held'
                 else 'granted' end""".formatted(PAUSED_FROM, Priority.AS_ASKED, BATCH_IS_CANCELED);

    public static SendPermission of(String verdict) {
        return valueOf(verdict.toUpperCase(Locale.ROOT));
    }
}
