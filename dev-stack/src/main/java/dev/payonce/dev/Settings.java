package dev.payonce.dev;

import dev.payonce.dev.process.StackException;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Chooses which of the user's variables reach the services. */
final class Settings {
    // Without underscores, because Spring takes several spellings for one setting.
    private static final Set<String> SET_BY_DEV = Set.of(
            "PAYONCEDATABASEURL",
            "PAYONCEBINDADDRESS",
            "PAYONCEPORT",
            "PAYONCEADMINPORT",
            "PAYONCEADMINUSER",
            "PAYONCEADMINPASSWORD",
            "PAYONCESQSENDPOINT",
            "PAYONCEPAYMENTSQUEUEURL",
            "PAYONCEWEBHOOKSQUEUEURL",
            "PAYONCEGATEWAYURL");

    private Settings() {}

    static Map<String, String> forServices(Map<String, String> environment, Consumer<String> log) {
        Map<String, String> settings = new TreeMap<>();
        environment.forEach((name, value) -> {
            if (!name.startsWith("PAYONCE_") || value.isEmpty()) {
                return;
            }
            refuseLiveKey(name, value);
            if (SET_BY_DEV.contains(name.toUpperCase(Locale.ROOT).replaceAll("[^A-Z]", ""))) {
                log.accept("Ignoring " + name + ", which dev sets itself.");
            } else {
                settings.put(name, value);
            }
        });
        return settings;
    }

    static void refuseLiveKey(String name, String value) {
        if (value.contains("sk_live_") || value.contains("rk_live_")) {
            throw new StackException(name + " holds a live Stripe key, and dev never moves real money.");
        }
    }
}
