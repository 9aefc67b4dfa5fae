package dev.payonce.bench;

import java.util.Locale;

/** A service of a system. */
enum Role {
    API,
    RELAY,
    WORKER;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
