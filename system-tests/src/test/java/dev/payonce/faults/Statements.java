package dev.payonce.faults;

/** Patterns that pick the services' statements out of the traffic to PostgreSQL. */
final class Statements {
    static final String ACCEPT = "insert into payment";
    static final String PUBLISH = "set state = 'queued'";
    static final String CLAIM = "set state = 'leased'";
    static final String MARK = "was_failing.*\"pending\"";
    static final String SETTLE = "was_failing.*\"succeeded\"";

    private Statements() {}
}
