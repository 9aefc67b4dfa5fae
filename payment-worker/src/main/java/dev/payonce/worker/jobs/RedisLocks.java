package dev.payonce.worker.jobs;

import dev.payonce.platform.ErrorText;
import dev.payonce.platform.StartupException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.regex.Pattern;
import net.javacrumbs.shedlock.core.LockProvider;
import net.javacrumbs.shedlock.provider.redis.spring.RedisLockProvider;
import org.springframework.dao.DataAccessException;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisClientConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import redis.clients.jedis.util.JedisURIHelper;

/** ShedLock's locks as the Redis keys {@code payonce:lock:NAME}. Each use connects, so a worker starts without Redis. */
final class RedisLocks {
    private static final Pattern URL =
            Pattern.compile("rediss?://([^:@/]*:[^@/]+@)?([\\w.-]+|\\[[\\p{XDigit}:]+]):\\d{1,5}(/\\d{0,4})?");

    private RedisLocks() {}

    static LockProvider at(String url) {
        URI uri = parse(url);
        var server = new RedisStandaloneConfiguration(uri.getHost(), uri.getPort());
        server.setUsername(JedisURIHelper.getUser(uri));
        server.setPassword(JedisURIHelper.getPassword(uri));
        server.setDatabase(JedisURIHelper.getDBIndex(uri));
        var client = JedisClientConfiguration.builder();
        var connections = new JedisConnectionFactory(
                server, url.startsWith("rediss") ? client.useSsl().build() : client.build());
        connections.afterPropertiesSet();
        // With safeUpdate, a worker whose lock has expired cannot shorten the next owner's.
        LockProvider locks = new RedisLockProvider.Builder(connections)
                .keyPrefix("payonce")
                .environment("lock")
                .safeUpdate(true)
                .build();
        return wanted -> {
            try {
                return locks.lock(wanted);
            } catch (DataAccessException e) {
                throw new IllegalStateException("The Redis in PAYONCE_REDIS_URL failed. " + ErrorText.of(e));
            }
        };
    }

    private static URI parse(String url) {
        try {
            if (URL.matcher(url).matches()) {
                return new URI(url).parseServerAuthority();
            }
        } catch (URISyntaxException _) {
            // Its message quotes the password.
        }
        throw new StartupException(
                "PAYONCE_REDIS_URL must look like redis://host:6379 or rediss://user:password@host:6379/0.");
    }
}
