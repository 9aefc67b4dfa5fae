package dev.payonce.api.logins;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.payonce.core.Hashes;
import dev.payonce.core.operators.Operator;
import dev.payonce.core.operators.OperatorNames;
import dev.payonce.core.operators.Operators;
import dev.payonce.core.operators.WrongPasswords;
import dev.payonce.platform.PeriodicTask;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.security.crypto.keygen.KeyGenerators;
import org.springframework.stereotype.Component;

/**
 * Checks a name and a password, from the login form or HTTP Basic. The operator is read each time, so a change takes
 * effect at once. Only the slow hash is skipped, for a password that was right before.
 */
@Component
public final class PasswordLogins implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(PasswordLogins.class);
    private static final int MAX_REMEMBERED = 1000;
    private static final Duration REMEMBERED_FOR = Duration.ofHours(1);

    public sealed interface Outcome {}

    public record Accepted(Operator operator) implements Outcome {}

    public record Wrong() implements Outcome {}

    /** The address has sent too many wrong passwords, so this one was not checked. */
    public record Blocked(Duration retryAfter) implements Outcome {}

    /** Too many passwords are waiting, so this one was not checked. */
    public record Busy() implements Outcome {}

    /** @param operator null if the name is unknown */
    private record Attempt(@Nullable Operator operator, String password, Sender sender, String address) {
        @Nullable
        String storedHash() {
            return operator instanceof Operator.Stored stored ? stored.passwordHash() : null;
        }
    }

    private final EnvironmentOperator environment;
    private final Operators operators;
    private final Passwords passwords;
    private final WrongPasswords wrong;
    private final PeriodicTask cleanup;
    private final byte[] digestKey = KeyGenerators.secureRandom(32).generateKey();

    /** By {@link #digest}. */
    private final Cache<String, Boolean> wasRight = Caffeine.newBuilder()
            .maximumSize(MAX_REMEMBERED)
            .expireAfterWrite(REMEMBERED_FOR)
            .build();

    /** By {@link #digest}. A script's parallel requests wait for its first, or they would be counted as many guesses. */
    private final LoadingCache<String, Lock> locks =
            Caffeine.newBuilder().weakValues().build(_ -> new ReentrantLock());

    PasswordLogins(EnvironmentOperator environment, Operators operators, Passwords passwords, WrongPasswords wrong) {
        this.environment = environment;
        this.operators = operators;
        this.passwords = passwords;
        this.wrong = wrong;
        this.cleanup = new PeriodicTask("forget old wrong passwords", WrongPasswords.PERIOD, wrong::deleteExpired);
    }

    public Outcome check(String name, String password, Sender sender) {
        Optional<Operator.Stored> stored = operators.named(name);
        Operator operator = environment.hasName(name) ? environment.operator() : stored.orElse(null);
        Attempt attempt = new Attempt(operator, password, sender, addressToCount(operator, sender));
        Optional<Duration> blockedFor = wrong.blockedFor(attempt.address());
        if (blockedFor.isPresent()) {
            return new Blocked(blockedFor.get());
        }
        String digest = digest(name, attempt);
        Lock lock = locks.get(digest);
        lock.lock();
        try {
            if (operator != null && wasRight.getIfPresent(digest) != null) {
                return new Accepted(operator);
            }
            Outcome outcome = checkAndCount(attempt);
            if (outcome instanceof Accepted) {
                wasRight.put(digest, true);
            }
            return outcome;
        } finally {
            lock.unlock();
        }
    }

    /**
     * Behind a proxy that nobody has declared, all senders have its address, and a stranger could block them all. So the
     * address that it reports is counted apart, but only where this operator has logged in before, since it may be forged.
     */
    private String addressToCount(@Nullable Operator operator, Sender sender) {
        return operator != null && sender.claimed() != null && wrong.isKnown(operator, sender.withClaim())
                ? sender.withClaim()
                : sender.address();
    }

    private Outcome checkAndCount(Attempt attempt) {
        if (!wrong.countIfAllowed(attempt.address())) {
            return new Blocked(wrong.blockedFor(attempt.address()).orElse(Duration.ZERO));
        }
        Optional<Boolean> matchesHash = passwords.matches(attempt.password(), attempt.storedHash());
        if (matchesHash.isEmpty()) {
            wrong.uncount(attempt.address());
            return new Busy();
        }
        Operator operator = attempt.operator();
        boolean right = operator instanceof Operator.FromEnvironment
                ? environment.hasPassword(attempt.password())
                : matchesHash.get();
        if (operator == null || !right) {
            // Without the name, since people type their password there.
            log.warn("A wrong name or password came from {}", attempt.sender().withClaim());
            return new Wrong();
        }
        wrong.uncount(attempt.address());
        if (attempt.sender().claimed() != null) {
            wrong.markKnown(operator, attempt.sender().withClaim());
        }
        return new Accepted(operator);
    }

    /** It includes the stored hash, so it changes with the password, and the sender, so nobody else can guess at speed. */
    private String digest(String name, Attempt attempt) {
        String who =
                String.join("\n", attempt.sender().withClaim(), OperatorNames.fold(name), attempt.storedHash(), "");
        return HexFormat.of()
                .formatHex(Hashes.hmac(digestKey, who, attempt.password().getBytes(UTF_8)));
    }

    @Override
    public void close() {
        cleanup.close();
    }
}
