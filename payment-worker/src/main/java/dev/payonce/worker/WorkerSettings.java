package dev.payonce.worker;

import dev.payonce.outbox.QueueMessage;
import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import java.time.Duration;
import java.util.regex.Pattern;

/** A worker's settings. {@code slots} is the most payments that it has at the gateway at once. */
record WorkerSettings(int slots, String gatewayUrl, String gatewayKey, Duration gatewayTimeout) {
    /** A worker takes a message only while a full one fits, so with fewer a slow call or two would stop it. */
    private static final int MIN_SLOTS = 4 * QueueMessage.MAX_IDS;

    /** The key travels with every call, so plain HTTP is for loopback, or for a test key. */
    private static final Pattern PRIVATE_URL =
            Pattern.compile("https://.+|http://(localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?(/.*)?");

    WorkerSettings {
        if (!gatewayUrl.matches("https?://[^\\s/]+(/\\S*)?")) {
            throw new StartupException("PAYONCE_GATEWAY_URL must start with https:// or http://.");
        }
        if (!gatewayKey.matches("[!-~]+")) {
            throw new StartupException("PAYONCE_GATEWAY_KEY must be one word of ASCII characters.");
        }
        if (!PRIVATE_URL.matcher(gatewayUrl).matches() && !gatewayKey.contains("_test_")) {
            throw new StartupException("PAYONCE_GATEWAY_URL must start with https:// unless the key is a test key.");
        }
    }

    static WorkerSettings from(Settings settings) {
        return new WorkerSettings(
                settings.integer("PAYONCE_WORKER_SLOTS", 1000, MIN_SLOTS, 10_000),
                settings.text("PAYONCE_GATEWAY_URL", "https://api.stripe.com").replaceAll("/+$", ""),
                settings.required("PAYONCE_GATEWAY_KEY"),
                settings.duration("PAYONCE_GATEWAY_TIMEOUT", "30s", Duration.ofMinutes(5)));
    }

    @Override
    public String toString() {
        return "WorkerSettings[without its key]";
    }
}
