package dev.payonce.bench.systems;

import java.util.Locale;

/** A service of a system. */
public enum Role {
    API,
    RELAY,
    WORKER,
    /** All three in one process. */
    APP;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
