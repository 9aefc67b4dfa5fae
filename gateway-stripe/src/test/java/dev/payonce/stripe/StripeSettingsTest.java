package dev.payonce.stripe;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.platform.Settings;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StripeSettingsTest {
    @ParameterizedTest
    @CsvSource({
        "https://api.stripe.com/, sk_live_x",
        "http://127.0.0.1:8090, sk_live_x",
        "http://simulator:8090, sk_test_x"
    })
    void theKeyStaysOutOfLogs(String url, String key) {
        assertThat(settings(url, key).toString()).doesNotContain(key);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "http://api.stripe.com",
                "http://localhost.example.com",
                "http://localhost:80@example.com",
                "api.stripe.com"
            })
    void aLiveKeyNeverTravelsInTheClear(String url) {
        assertThatThrownBy(() -> settings(url, "sk_live_x"))
                .hasMessageStartingWith("PAYONCE_GATEWAY_URL must start with https://");
    }

    private static StripeSettings settings(String url, String key) {
        return StripeSettings.from(new Settings(Map.of("PAYONCE_GATEWAY_URL", url, "PAYONCE_GATEWAY_KEY", key)));
    }
}
