package dev.payonce.outbox;

import java.time.Instant;

/** Something that keeps work from the gateway. */
public record Delay(Cause cause, Instant since, String reason) {
    /** The schema's function {@code current_delays} finds them. */
    public enum Cause {
        PAUSE,
        BULK_PAUSE,
        /** The gateway does not answer, or refuses the account. */
        DOWN,
        /** A worker's key belongs to another account. */
        KEY,
        /** A relay cannot reach the queue. */
        QUEUE,
        /** The database has yet to be checked for lost commits. */
        CHECK,
        /** No worker takes what is queued. */
        STALL,
        /** No relay publishes what is due. */
        RELAY
    }

    public boolean is(Pause pause) {
        return cause == (pause == Pause.ALL ? Cause.PAUSE : Cause.BULK_PAUSE);
    }

    /** Whether it delays an outbox row of this {@link Priority#rank}. Status checks go on during a pause. */
    public boolean delays(int priority) {
        return switch (cause) {
            case PAUSE -> priority >= Priority.INTERACTIVE.rank();
            case BULK_PAUSE -> priority >= Priority.BULK.rank();
            case DOWN, KEY, QUEUE, CHECK, STALL, RELAY -> true;
        };
    }
}
