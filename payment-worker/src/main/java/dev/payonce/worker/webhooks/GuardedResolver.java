package dev.payonce.worker.webhooks;

import dev.payonce.core.webhooks.DestinationPolicy;
import java.net.IDN;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.hc.client5.http.DnsResolver;

/**
 * Resolves a host and refuses addresses that the policy forbids. The connection uses exactly these addresses, so DNS
 * rebinding cannot get around the check.
 */
final class GuardedResolver implements DnsResolver {
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final int MAX_LOOKUPS = 64;

    static final class Refused extends UnknownHostException {
        static final String REASON =
                "the host has a private address, and PAYONCE_WEBHOOK_ALLOWED_HOSTS does not allow it";
    }

    private final DestinationPolicy destinations;

    /** A lookup blocks its thread. On a virtual one, a slow name server would delay the charges too. */
    private final ExecutorService lookups = Executors.newFixedThreadPool(
            MAX_LOOKUPS, Thread.ofPlatform().daemon().name("lookup").factory());

    GuardedResolver(DestinationPolicy destinations) {
        this.destinations = destinations;
    }

    @Override
    public InetAddress[] resolve(String name) throws UnknownHostException {
        // The HTTP client turns a name in punycode back into Unicode.
        String host = IDN.toASCII(name);
        Future<InetAddress[]> lookup = lookups.submit(() -> InetAddress.getAllByName(host));
        try {
            InetAddress[] addresses = lookup.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
            if (!Stream.of(addresses).allMatch(address -> destinations.admits(host, address))) {
                throw new Refused();
            }
            return addresses;
        } catch (ExecutionException | TimeoutException | InterruptedException e) {
            lookup.cancel(true);
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new UnknownHostException();
        }
    }

    @Override
    public String resolveCanonicalHostname(String host) {
        return host;
    }
}
