package dev.payonce.core.webhooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Base64;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WebhookUrlTest {
    @ParameterizedTest
    @CsvSource({
        "' HTTPS://Example.com.:8443/a@b?c=d@e#f ', HTTPS://Example.com.:8443/a@b?c=d@e#f",
        "https://example.com?to=a:b@c, https://example.com?to=a:b@c",
        "https://example.com/ü, https://example.com/%C3%BC",
        "https://[2606:4700::1]:8443, https://[2606:4700::1]:8443",
        "https://my_shop.example.com/a_b, https://my_shop.example.com/a_b",
        "https://Bücher.example/, https://xn--bcher-kva.example/"
    })
    void aUrlWithNoUserIsStoredAndShownInAscii(String text, String ascii) {
        WebhookUrl url = WebhookUrl.parse(text).orElseThrow();

        assertThat(url.reveal()).isEqualTo(ascii);
        assertThat(url).hasToString(ascii);
        assertThat(url.authorization()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"shop:secret, shop:secret", "token, token:", "a%40b:p%2F%3a+%C3%BC, a@b:p/:+ü", "a@b:$1^ü@:, a@b:$1^ü@:"
    })
    void theUserAndPasswordAreSentAsBasicAuthenticationAndNeverShown(String userInfo, String pair) {
        String stored = WebhookUrl.parse("https://" + userInfo + "@my_shop.example.com:8443/a@b")
                .orElseThrow()
                .reveal();

        WebhookUrl url = WebhookUrl.parse(stored).orElseThrow();

        assertThat(url.authorization()).contains("Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8)));
        assertThat(url.target()).hasToString("https://my_shop.example.com:8443/a@b");
        assertThat(url).hasToString("https://***@my_shop.example.com:8443/a@b");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "https://admin:#secret@example.com/h",
                "https://user:123/abc@example.com",
                "example.com",
                "ftp://example.com",
                "https://",
                "https://a:b@",
                "https://@example.com",
                "https://a:b/c@example.com",
                "https://a:100%@example.com",
                "https://example.com:0",
                "https://example.com:65536",
                "https://example.com:99999999999",
                "https://a b.example.com",
                "https://a%2e.example.com",
                "https://example.com/a b",
                "https://example.com／.example.org",
                "https://example.com＠example.org",
                "https://straße.example"
            })
    void anythingElseIsRefused(String text) {
        assertThat(WebhookUrl.parse(text)).isEmpty();
    }
}
