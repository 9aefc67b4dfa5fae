package dev.payonce.api.logins;

import org.jspecify.annotations.Nullable;

/**
 * Where a password comes from.
 *
 * @param address which the sender cannot choose
 * @param claimed whom that address says that it forwards for, which may be forged
 */
public record Sender(String address, @Nullable String claimed) {
    String withClaim() {
        return claimed == null ? address : claimed + " via " + address;
    }
}
