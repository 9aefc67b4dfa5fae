package dev.payonce.core.accounts;

import java.util.List;

/**
 * An API key that has not been revoked.
 *
 * @param useIsRecorded whether its {@code last_used_at} is recent enough to need no update
 */
public record ValidKey(Caller caller, List<Scope> scopes, boolean useIsRecorded) {
    public boolean has(Scope scope) {
        return scopes.contains(scope);
    }
}
