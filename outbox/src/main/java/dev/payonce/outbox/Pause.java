package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.LANE;

import java.time.Instant;
import java.util.Locale;
import org.jooq.Field;

/** The two pauses. Each begins and ends by itself. */
public enum Pause {
    /** Of every confirm, capture and refund. */
    ALL,
    /** Of the confirms and captures of bulk payments. */
    BULK;

    /** From {@code all} or {@code bulk}. */
    public static Pause of(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }

    Field<Boolean> inForce() {
        return this == ALL ? LANE.PAUSED : LANE.BULK_PAUSED;
    }

    Field<Instant> since() {
        return this == ALL ? LANE.PAUSED_AT : LANE.BULK_PAUSED_AT;
    }

    Field<String> reason() {
        return this == ALL ? LANE.PAUSE_REASON : LANE.BULK_PAUSE_REASON;
    }

    /** As the admin API spells it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
