package dev.payonce.api.http;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.Caller;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import org.springframework.stereotype.Component;

/** Finds the account of a request's API key, without a query for each request. */
@Component
final class ApiKeys {
    /** A revoked key must stop working within 5 s. */
    private static final Duration CACHED_FOR = Duration.ofSeconds(3);

    /** A key in steady use is read again in the background, so its requests never wait. */
    private static final Duration REFRESH_AFTER = Duration.ofSeconds(1);

    private static final int MAX_KEY_LENGTH = 255;
    private static final int MAX_KEYS = 10_000;

    private final AsyncLoadingCache<String, Optional<Caller>> byKey;

    ApiKeys(Accounts accounts) {
        this.byKey = Caffeine.newBuilder()
                .expireAfterWrite(CACHED_FOR)
                .refreshAfterWrite(REFRESH_AFTER)
                .maximumSize(MAX_KEYS)
                .executor(Thread::startVirtualThread)
                .buildAsync(accounts::caller);
    }

    Caller caller(HttpServletRequest request) {
        String key = RequestHeaders.credentials(request, "Bearer")
                .filter(given -> given.length() <= MAX_KEY_LENGTH)
                .orElseThrow(() -> Problems.unauthorized("Bearer", "Send an API key as Authorization: Bearer <key>."));
        try {
            return byKey.get(key)
                    .join()
                    .orElseThrow(() -> Problems.unauthorized("Bearer", "The API key is unknown or revoked."));
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
        }
    }
}
