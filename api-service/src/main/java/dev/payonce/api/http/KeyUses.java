package dev.payonce.api.http;

import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.ValidKey;
import dev.payonce.platform.PeriodicTask;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.stereotype.Component;

/** Writes when each key was last used, in the background, so that no request waits for it. */
@Component
final class KeyUses implements AutoCloseable {
    private static final Duration WRITE_EVERY = Duration.ofSeconds(1);

    private final Set<Integer> unwritten = ConcurrentHashMap.newKeySet();
    private final PeriodicTask writer;

    KeyUses(Accounts accounts) {
        this.writer = new PeriodicTask("record the use of API keys", WRITE_EVERY, () -> {
            Set<Integer> keys = Set.copyOf(unwritten);
            if (!keys.isEmpty()) {
                accounts.recordUse(keys);
                unwritten.removeAll(keys);
            }
        });
    }

    void note(ValidKey key) {
        if (!key.useIsRecorded()) {
            unwritten.add(key.caller().keySeq());
        }
    }

    @Override
    public void close() {
        writer.close();
    }
}
