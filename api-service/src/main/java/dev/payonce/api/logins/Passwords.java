package dev.payonce.api.logins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.core.requests.TextRules;
import java.text.Normalizer;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.security.crypto.bcrypt.BCryptPasswordEncoder;
import org.springframework.security.crypto.password.DelegatingPasswordEncoder;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.stereotype.Component;

/** The rules for a stored password, and its slow hash. Spaces around it and the way an accent is composed do not count. */
@Component
public final class Passwords implements AutoCloseable {
    public static final int MIN_CHARACTERS = 12;

    /** bcrypt ignores what follows. */
    private static final int MAX_BYTES = 72;

    /** About ten seconds of work, and the guesses of two addresses. */
    private static final int MAX_WAITING = 50;

    private final PasswordEncoder encoder =
            new DelegatingPasswordEncoder("bcrypt", Map.of("bcrypt", new BCryptPasswordEncoder()));

    /** A platform thread, since a virtual one would keep its carrier from clients' requests for the whole hash. */
    private final ThreadPoolExecutor hasher = new ThreadPoolExecutor(
            1,
            1,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING),
            Thread.ofPlatform().name("passwords").daemon().factory());

    /** The rule that a new password breaks, if any. */
    public static Optional<String> objection(String typed) {
        String password = normalize(typed);
        if (password.codePointCount(0, password.length()) < MIN_CHARACTERS) {
            return Optional.of("must be at least " + MIN_CHARACTERS + " characters");
        }
        return password.getBytes(UTF_8).length > MAX_BYTES
                ? Optional.of("must be at most " + MAX_BYTES + " bytes in UTF-8")
                : TextRules.objection(password, MAX_BYTES);
    }

    /** For a password that has no {@link #objection}. Empty if too many are waiting to be hashed. */
    public Optional<String> hash(String typed) {
        return inTurn(() -> String.valueOf(encoder.encode(normalize(typed))));
    }

    /**
     * Takes as long without a hash as with one, so that the time does not tell which names exist. Empty if too many
     * passwords are waiting.
     */
    Optional<Boolean> matches(String typed, @Nullable String hash) {
        return hash == null || objection(typed).isPresent()
                ? hash("no password matches").map(_ -> false)
                : inTurn(() -> encoder.matches(normalize(typed), hash));
    }

    private <T> Optional<T> inTurn(Supplier<T> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        try {
            hasher.execute(() -> {
                long start = System.nanoTime();
                var _ = result.completeAsync(work, Runnable::run);
                // Under a flood it rests as long as it works, and so takes half a core at most.
                if (!hasher.getQueue().isEmpty()) {
                    LockSupport.parkNanos(System.nanoTime() - start);
                }
            });
        } catch (RejectedExecutionException e) {
            return Optional.empty();
        }
        return Optional.of(result.join());
    }

    private static String normalize(String typed) {
        return Normalizer.normalize(typed.strip(), Normalizer.Form.NFC);
    }

    @Override
    public void close() {
        hasher.shutdown();
    }
}
