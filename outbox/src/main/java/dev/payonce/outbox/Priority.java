package dev.payonce.outbox;

/** The order in which due rows are published. */
public enum Priority {
    /** Mostly for an attempt that begins by reading from the gateway what became of money that may have moved. */
    STATUS_CHECK(0),
    INTERACTIVE(1),
    BULK(2),
    /** Never published. The row waits for an operator to release a restore. */
    HELD(3);

    private final int rank;

    Priority(int rank) {
        this.rank = rank;
    }

    /** The value of the outbox's priority column. */
    public int rank() {
        return rank;
    }
}
