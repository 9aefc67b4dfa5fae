package dev.payonce.worker.jobs;

import dev.payonce.platform.ErrorText;
import dev.payonce.platform.StartupException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import net.javacrumbs.shedlock.core.LockConfiguration;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.core.SimpleLock;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.SetParams;

/** Singleton locks as Redis keys that expire. It connects when a lock is first wanted, so a worker starts without it. */
final class RedisLocks implements LockProvider {
    private static final Pattern URL =
            Pattern.compile("rediss?://([^:@/]*:[^@/]+@)?([\\w.-]+|\\[[\\p{XDigit}:]+]):\\d{1,5}(/\\d{0,4})?");

    /** Only the owner may shorten a lock. A time that is not positive deletes the key. */
    private static final String RELEASE =
            "if redis.call('get', KEYS[1]) == ARGV[1] then redis.call('pexpire', KEYS[1], ARGV[2]) end";

    private final RedisClient redis;

    RedisLocks(String url) {
        StartupException refusal = new StartupException(
                "PAYONCE_REDIS_URL must look like redis://host:6379 or rediss://user:password@host:6379/0.");
        if (!URL.matcher(url).matches()) {
            throw refusal;
        }
        try {
            redis = RedisClient.create(URI.create(url));
        } catch (IllegalArgumentException quotesThePassword) {
            throw refusal;
        }
    }

    @Override
    public Optional<SimpleLock> lock(LockConfiguration wanted) {
        String key = "payonce:lock:" + wanted.getName();
        String owner = UUID.randomUUID().toString();
        long startNanos = System.nanoTime();
        SetParams ifFree =
                SetParams.setParams().nx().px(wanted.getLockAtMostFor().toMillis());
        try {
            if (redis.set(key, owner, ifFree) == null) {
                return Optional.empty();
            }
        } catch (JedisException e) {
            throw new IllegalStateException("The Redis in PAYONCE_REDIS_URL failed. " + ErrorText.of(e));
        }
        return Optional.of(() -> {
            Duration left = wanted.getLockAtLeastFor().minusNanos(System.nanoTime() - startNanos);
            redis.eval(RELEASE, List.of(key), List.of(owner, Long.toString(left.toMillis())));
        });
    }
}
