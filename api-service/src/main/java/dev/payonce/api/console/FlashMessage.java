package dev.payonce.api.console;

import dev.payonce.api.http.Reply;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a page says after an action. Only the name is in the URL, so a link cannot put words on a page. */
enum FlashMessage {
    PAUSED("Paused. Payments are still accepted, and wait."),
    RESUMED("Resumed."),
    RATE_SET("The new rate holds for the whole fleet."),
    CANCELED("The cancel is recorded."),
    RETRYING("It is due now."),
    SYNCED("This is up to date with the gateway."),
    SYNCING("No worker has read it from the gateway yet. This page follows it."),
    REVOKED("The key stops working within 5 seconds."),
    RENAMED("The account is renamed."),
    OPERATOR_ADDED("The operator is added."),
    OPERATOR_CHANGED("The change is saved, and holds from now on."),
    OPERATOR_REMOVED("The operator is removed, and their logins have ended."),
    PASSWORD_CHANGED("Your password is changed. Log in with the new one."),
    RELEASED("Released. The payments that were held go on."),
    KEY_ACCEPTED("The key is accepted. The workers go on with it within seconds."),
    RESENT("The refund is sent under a new key, unless the gateway shows it by now."),
    RESOLVED("The finding is marked as resolved."),
    ALREADY_SENT("warn", "That form had been sent already, so nothing more was done. This page shows where things stand.");

    static final String PARAMETER = "done";

    /** The CSS class that colours it. */
    final String tone;

    final String text;

    FlashMessage(String text) {
        this("good", text);
    }

    FlashMessage(String tone, String text) {
        this.tone = tone;
        this.text = text;
    }

    static @Nullable FlashMessage of(HttpServletRequest request) {
        return Stream.of(values())
                .filter(message -> message.name().equalsIgnoreCase(request.getParameter(PARAMETER)))
                .findFirst()
                .orElse(null);
    }

    /** Redirects to the page, which then shows this message. */
    Reply at(String path) {
        return (_, response) -> ConsoleSecurity.redirect(response, on(path));
    }

    /** The address of a page with this message. */
    String on(String address) {
        return address + (address.contains("?") ? "&" : "?") + PARAMETER + "=" + name().toLowerCase(Locale.ROOT);
    }
}
