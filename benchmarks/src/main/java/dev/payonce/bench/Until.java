package dev.payonce.bench;

/** What a client waits for. */
enum Until {
    ACCEPTED,
    OUTCOME
}
