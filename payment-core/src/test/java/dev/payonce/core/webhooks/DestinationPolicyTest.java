package dev.payonce.core.webhooks;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The check alone: nothing here looks up a name or opens a connection. */
class DestinationPolicyTest {
    private final DestinationPolicy destinations = new DestinationPolicy("Billing.Internal, [::1]");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "127.0.0.1",
                "0.0.0.0",
                "10.1.2.3",
                "172.31.255.255",
                "192.168.0.1",
                "169.254.169.254",
                "100.100.100.200",
                "224.0.0.1",
                "255.255.255.255",
                "::",
                "::1",
                "fe80::1",
                "fd00:ec2::254",
                "::ffff:10.0.0.1",
                "::10.0.0.1",
                "64:ff9b::a00:1",
                "2002:a00:1::",
                "2001::1"
            })
    void aPrivateAddressIsAdmittedOnlyForAnAllowedHost(String address) {
        assertThat(destinations.admits("example.com", InetAddress.ofLiteral(address)))
                .isFalse();
        assertThat(destinations.admits("my_shop.example.com", InetAddress.ofLiteral(address)))
                .isFalse();
        assertThat(destinations.admits("billing.internal", InetAddress.ofLiteral(address)))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"1.1.1.1", "172.32.0.0", "100.128.0.0", "223.255.255.255", "2606:4700::1"})
    void aPublicAddressIsAdmitted(String address) {
        assertThat(destinations.admits("example.com", InetAddress.ofLiteral(address)))
                .isTrue();
    }

    @Property(seed = "1")
    void whateverTheJdkCallsLocalIsRefused(@ForAll Random random) throws UnknownHostException {
        byte[] bytes = new byte[random.nextBoolean() ? 4 : 16];
        random.nextBytes(bytes);
        InetAddress address = InetAddress.getByAddress(bytes);
        boolean local = address.isLoopbackAddress()
                || address.isSiteLocalAddress()
                || address.isLinkLocalAddress()
                || address.isMulticastAddress();

        assertThat(local && destinations.admits("example.com", address)).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "https://example.com/hooks, ''",
        "HTTP://BILLING.internal:8080/, ''",
        "http://[::1]/, ''",
        "http://example.com, must use https",
        "https://localhost, private",
        "https://2130706433, private",
        "https://[::ffff:127.0.0.1], private",
        "https://user:password@my_shop.example.com, ''",
        "http://my_shop.example.com, must use https",
        "https://billing.internal:password@10.0.0.1, private",
        "https://１０.０.０.１, private"
    })
    void aUrlIsJudgedAsItIsWritten(String url, String objection) {
        assertThat(destinations.objection(WebhookUrl.parse(url).orElseThrow()).orElse(""))
                .contains(objection)
                .matches(text -> text.isEmpty() == objection.isEmpty());
    }
}
