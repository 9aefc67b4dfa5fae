package dev.payonce.core.webhooks;

import static java.util.stream.Collectors.toSet;

import dev.payonce.platform.Settings;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Where webhooks may go. A client chooses the URL, so by default it must not lead into our own network. */
public final class DestinationPolicy {
    private record Range(InetAddress base, int bits) {
        static Range of(String cidr) {
            String[] parts = cidr.split("/", 2);
            return new Range(InetAddress.ofLiteral(parts[0]), Integer.parseInt(parts[1]));
        }

        boolean contains(InetAddress address) {
            return address.getClass() == base.getClass()
                    && (prefix(address) ^ prefix(base)) >>> (Integer.SIZE - bits) == 0;
        }

        private static int prefix(InetAddress address) {
            return ByteBuffer.wrap(address.getAddress()).getInt();
        }
    }

    private static final Range GLOBAL_IPV6 = Range.of("2000::/3");

    /** IANA's special-purpose ranges. The IPv6 ones that can wrap an IPv4 address are among them. */
    private static final List<Range> NOT_PUBLIC = Stream.of(
                    "0.0.0.0/8",
                    "10.0.0.0/8",
                    "100.64.0.0/10",
                    "127.0.0.0/8",
                    "169.254.0.0/16",
                    "172.16.0.0/12",
                    "192.0.0.0/24",
                    "192.0.2.0/24",
                    "192.88.99.0/24",
                    "192.168.0.0/16",
                    "198.18.0.0/15",
                    "198.51.100.0/24",
                    "203.0.113.0/24",
                    "224.0.0.0/3",
                    "2001::/23",
                    "2001:db8::/32",
                    "2002::/16",
                    "3fff::/20")
            .map(Range::of)
            .toList();

    private final Set<String> allowed;

    /** @param allowedHosts names or addresses, separated by commas */
    public DestinationPolicy(String allowedHosts) {
        this.allowed = Stream.of(allowedHosts.split("[,\\s]+"))
                .map(DestinationPolicy::normalized)
                .collect(toSet());
    }

    public static DestinationPolicy from(Settings settings) {
        return new DestinationPolicy(settings.text("PAYONCE_WEBHOOK_ALLOWED_HOSTS", ""));
    }

    /** What is wrong with the URL, without a DNS lookup. The text completes a sentence that starts with "The URL". */
    public Optional<String> objection(WebhookUrl url) {
        String host = normalized(url.host());
        if (allowed.contains(host)) {
            return Optional.empty();
        }
        if (host.equals("localhost")
                || literal(host).filter(address -> !isPublic(address)).isPresent()) {
            return Optional.of("must not name a private address, unless PAYONCE_WEBHOOK_ALLOWED_HOSTS allows it");
        }
        return url.target().getScheme().equalsIgnoreCase("http")
                ? Optional.of("must use https, unless PAYONCE_WEBHOOK_ALLOWED_HOSTS allows its host")
                : Optional.empty();
    }

    /** Whether a connection may be made to an address that the host has resolved to. */
    public boolean admits(String host, InetAddress address) {
        return allowed.contains(normalized(host)) || isPublic(address);
    }

    private static boolean isPublic(InetAddress address) {
        return (address instanceof Inet4Address || GLOBAL_IPV6.contains(address))
                && NOT_PUBLIC.stream().noneMatch(range -> range.contains(address));
    }

    private static Optional<InetAddress> literal(String host) {
        try {
            return Optional.of(InetAddress.ofLiteral(host));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    private static String normalized(String host) {
        return host.replaceAll("[\\[\\]]", "").toLowerCase(Locale.ROOT);
    }
}
