package dev.payonce.simulator;

/** The kinds of request, as faults and statistics name them. */
enum Operation {
    CREATE,
    CONFIRM,
    RETRIEVE,
    CAPTURE,
    CANCEL,
    REFUND,
    ATTACH,
    LIST,
    EVENTS,
    /** In a fault only: it matches every operation. */
    ANY;

    @Override
    public String toString() {
        return Json.name(this);
    }
}
