package dev.payonce.api.http;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.ValidKey;
import dev.payonce.platform.FairShare;
import dev.payonce.platform.db.GroupCommit;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.springframework.stereotype.Component;

/** Finds the account of a request's API key, without a query for each request. */
@Component
final class ApiKeys implements AutoCloseable {
    /** A revoked key must stop working within 5 s. */
    private static final Duration CACHED_FOR = Duration.ofSeconds(3);

    /** A key in steady use is read again in the background, so its requests never wait. */
    private static final Duration REFRESH_AFTER = Duration.ofSeconds(1);

    private static final int MAX_KEY_LENGTH = 255;
    private static final int MAX_KEYS = 10_000;

    private final Admission admission;
    private final KeyUses uses;

    /** Keys are read in groups, so a flood of wrong ones uses one connection. */
    private final GroupCommit<String, Optional<ValidKey>> reads;

    private final AsyncLoadingCache<String, Optional<ValidKey>> byKey;

    /** The keys that were valid when they were last read, however long ago. It never lets a request in. */
    private final Cache<String, Integer> lastAccounts =
            Caffeine.newBuilder().maximumSize(MAX_KEYS).build();

    ApiKeys(Accounts accounts, Admission admission, KeyUses uses, MeterRegistry meters) {
        this.admission = admission;
        this.uses = uses;
        this.reads = new GroupCommit<>(
                "api_key",
                2 * FairShare.withReserve(Admission.MAX_REQUESTS),
                meters,
                (keys, _) -> accounts.validKeys(keys).stream().map(Optional::of).toList());
        this.byKey = Caffeine.newBuilder()
                .expireAfterWrite(CACHED_FOR)
                .refreshAfterWrite(REFRESH_AFTER)
                .maximumSize(MAX_KEYS)
                .executor(Thread::startVirtualThread)
                .buildAsync(this::read);
    }

    ValidKey validKey(HttpServletRequest request) {
        String key = keyOf(request)
                .orElseThrow(() -> Problems.unauthorized("Bearer", "Send an API key as Authorization: Bearer <key>."));
        return find(key).orElseThrow(() -> Problems.unauthorized("Bearer", "The API key is unknown or revoked."));
    }

    /** The account whose shares the request uses. */
    int accountToShareAs(HttpServletRequest request) {
        return keyOf(request).map(this::accountOf).orElse(Admission.WITHOUT_KEY);
    }

    private int accountOf(String key) {
        Integer known = lastAccounts.getIfPresent(key);
        if (known != null) {
            // Not every route authenticates, and a revoked key must stop using its account's shares.
            var _ = byKey.get(key);
            return known;
        }
        try (var _ = admission.enter(Admission.UNSEEN_KEYS)) {
            return find(key).map(found -> found.caller().accountSeq()).orElse(Admission.WITHOUT_KEY);
        }
    }

    private static Optional<String> keyOf(HttpServletRequest request) {
        return RequestHeaders.credentials(request, "Bearer").filter(given -> given.length() <= MAX_KEY_LENGTH);
    }

    private Optional<ValidKey> find(String key) {
        try {
            return byKey.get(key).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }

    private Optional<ValidKey> read(String key) {
        Optional<ValidKey> valid = reads.submit(key).orElseThrow();
        valid.ifPresentOrElse(
                found -> lastAccounts.put(key, found.caller().accountSeq()), () -> lastAccounts.invalidate(key));
        // A key is read only because a request has used it.
        valid.ifPresent(uses::note);
        return valid;
    }

    @Override
    public void close() {
        reads.close();
    }
}
