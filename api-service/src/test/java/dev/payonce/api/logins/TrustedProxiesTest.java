package dev.payonce.api.logins;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.platform.Settings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TrustedProxiesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                    | 10.0.0.1         | ''                           | 10.0.0.1                 |
            ''                    | 10.0.0.1         | 192.0.2.1, 192.0.2.2         | 10.0.0.1                 | 192.0.2.2
            10.0.0.0/24           | 10.0.1.1         | 192.0.2.1                    | 10.0.1.1                 | 192.0.2.1
            10.0.0.0/24           | 10.0.0.1         | 192.0.2.1, 192.0.2.2         | 192.0.2.2                | 192.0.2.1
            10.0.0.0/24, 10.0.9.9 | 10.0.0.1         | 192.0.2.1:4711,10.0.9.9      | 192.0.2.1                |
            10.0.0.0/24           | 10.0.0.1         | 192.0.2.1, unknown           | 10.0.0.1                 |
            10.0.0.0/24           | 10.0.0.1         | [2001:DB8::1]:4711           | 2001:0db8:0000:0000::/64 |
            ''                    | 2001:db8::2%eth9 | ''                           | 2001:0db8:0000:0000::/64 |
            """)
    void onlyATrustedProxySaysWhoTheSenderIs(
            String trusted, String peer, String forwardedFor, String address, String claimed) {
        assertThat(proxies(trusted).senderOf(peer, List.of(forwardedFor))).isEqualTo(new Sender(address, claimed));
    }

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "10.0.0.0/33", "10.0.0.*"})
    void anythingButAddressesStopsTheStart(String trusted) {
        assertThatThrownBy(() -> proxies(trusted)).hasMessageStartingWith("PAYONCE_TRUSTED_PROXIES must be");
    }

    private static TrustedProxies proxies(String trusted) {
        return new TrustedProxies(new Settings(Map.of("PAYONCE_TRUSTED_PROXIES", trusted)));
    }
}
