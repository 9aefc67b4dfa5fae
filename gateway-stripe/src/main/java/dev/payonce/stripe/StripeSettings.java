package dev.payonce.stripe;

import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import java.time.Duration;
import java.util.regex.Pattern;

/** Where Stripe is, our API key, and how long one call may take. */
public record StripeSettings(String url, String key, Duration timeout) {
    /** The key travels with every call, so plain HTTP is for loopback, or for a test key. */
    private static final Pattern PRIVATE_URL =
            Pattern.compile("https://.+|http://(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?(/.*)?");

    public StripeSettings {
        if (!url.matches("https?://[^\\s/]+(/\\S*)?")) {
            throw new StartupException("PAYONCE_GATEWAY_URL must start with https:// or http://.");
        }
        if (!key.matches("[!-~]+")) {
            throw new StartupException("PAYONCE_GATEWAY_KEY must be one word of ASCII characters.");
        }
        if (!PRIVATE_URL.matcher(url).matches() && !key.contains("_test_")) {
            throw new StartupException("PAYONCE_GATEWAY_URL must start with https:// unless the key is a test key.");
        }
    }

    public static StripeSettings from(Settings settings) {
        return new StripeSettings(
                settings.text("PAYONCE_GATEWAY_URL", "https://api.stripe.com").replaceAll("/+$", ""),
                settings.required("PAYONCE_GATEWAY_KEY"),
                settings.duration("PAYONCE_GATEWAY_TIMEOUT", "30s", Duration.ofMinutes(5)));
    }

    @Override
    public String toString() {
        return "StripeSettings[without its key]";
    }
}
