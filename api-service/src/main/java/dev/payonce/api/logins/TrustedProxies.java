package dev.payonce.api.logins;

import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.catalina.util.NetMask;
import org.springframework.stereotype.Component;

/** The load balancers in front of the admin port. X-Forwarded-For is believed only as far as they have written it. */
@Component
public final class TrustedProxies {
    private static final String VARIABLE = "PAYONCE_TRUSTED_PROXIES";
    private static final Pattern SEPARATOR = Pattern.compile("[,\\s]+");

    /** Some load balancers add the port. */
    private static final Pattern WITH_PORT = Pattern.compile("^\\[(.*)](?::\\d+)?$|^([\\d.]+):\\d+$");

    /** One subscriber has a whole /64 to choose from. */
    private static final int IPV6_NETWORK_BYTES = 8;

    private final List<NetMask> networks;

    TrustedProxies(Settings settings) {
        this.networks =
                items(settings.text(VARIABLE, "")).map(TrustedProxies::network).toList();
    }

    /** Takes the values of every X-Forwarded-For header, in order. */
    public Sender senderOf(String peer, List<String> forwardedFor) {
        Deque<String> hops =
                new ArrayDeque<>(items(String.join(",", forwardedFor)).toList());
        InetAddress address = parse(peer.replaceFirst("%.*", "")).orElseThrow();
        Optional<InetAddress> claimed = takeLast(hops);
        while (claimed.isPresent() && isTrusted(address)) {
            address = claimed.get();
            claimed = takeLast(hops);
        }
        return new Sender(name(address), claimed.map(TrustedProxies::name).orElse(null));
    }

    private boolean isTrusted(InetAddress address) {
        return networks.stream().anyMatch(network -> network.matches(address));
    }

    private static Optional<InetAddress> takeLast(Deque<String> hops) {
        return Optional.ofNullable(hops.pollLast())
                .flatMap(hop -> parse(WITH_PORT.matcher(hop).replaceFirst("$1$2")));
    }

    private static String name(InetAddress address) {
        return address instanceof Inet6Address
                ? HexFormat.of()
                                .formatHex(address.getAddress(), 0, IPV6_NETWORK_BYTES)
                                .replaceAll("....", "$0:") + ":/64"
                : address.getHostAddress();
    }

    /** Never asks DNS. */
    private static Optional<InetAddress> parse(String text) {
        try {
            return Optional.of(InetAddress.ofLiteral(text));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static NetMask network(String text) {
        try {
            // NetMask would take a host's name too, and resolve it only once.
            var _ = InetAddress.ofLiteral(text.replaceFirst("/.*", ""));
            return new NetMask(text);
        } catch (IllegalArgumentException e) {
            throw new StartupException(VARIABLE + " must be IP addresses or networks, such as 10.0.0.0/24, 10.0.1.5.");
        }
    }

    private static Stream<String> items(String list) {
        return SEPARATOR.splitAsStream(list).filter(item -> !item.isEmpty());
    }
}
