package dev.payonce.api.console;

import dev.payonce.api.http.Reply;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a page says after an action. Only the name is in the URL, so a link cannot put words on a page. */
enum FlashMessage {
    PAUSED("All money movement is paused. Payments are still accepted, and wait."),
    BULK_PAUSED("Bulk payments are paused. They are still accepted, and wait."),
    PAUSED_ALREADY("warn", "That pause was in force already. A reason that you gave is added to its own."),
    RESUMED("The pause has ended."),
    RESUMED_BUT_BULK("warn", "The pause of everything has ended. Bulk payments stay paused, for their own reason."),
    RESUMED_BUT_ALL("warn", "The pause of bulk payments has ended. They wait on, since everything is paused."),
    NOT_PAUSED("warn", "That pause had ended already, so nothing was done."),
    RATE_SET("The new rate holds for the whole fleet."),
    CANCELED("The payment is canceled. No money moved."),
    CANCELING("warn", "The gateway has not confirmed the cancel yet, so money may still move. This page follows it."),
    CANCEL_TOO_LATE(
            "bad", "The cancel came too late: the gateway had charged the payment. A refund returns the money."),
    FAILED_BEFORE_CANCEL("warn", "The payment had failed before the cancel reached it. No money moved."),
    RETRYING("The wait after the failed try is over. This page follows the next try."),
    NOTHING_TO_RETRY("warn", "Nothing was done: no try is waiting for its time. It is due already, or has finished."),
    SYNC_UPDATED("The gateway has been read, and the payment has changed."),
    SYNC_UNCHANGED("The gateway has been read, and the payment has not changed."),
    NOTHING_TO_SYNC(
            "warn", "The gateway was not read: this payment has not been sent to be charged, or has ended unpaid."),
    MISSING_AT_GATEWAY(
            "bad", "The gateway does not have this payment, though it succeeded here. That is recorded as a finding."),
    SYNC_FAILED("warn", "A worker has asked the gateway, and the try failed. This page says why, and follows it."),
    SYNCING("warn", "No worker has read it from the gateway yet. This page follows it."),
    REFUND_ACCEPTED("The refund is accepted. This page follows it to its outcome."),
    REFUND_REPEATED("warn", "That refund had been confirmed already, and was not made again."),
    REVOKED("The key stops working within 5 seconds."),
    RENAMED("The account is renamed."),
    OPERATOR_ADDED("The operator is added."),
    OPERATOR_CHANGED("The change is saved, and holds from now on."),
    OPERATOR_REMOVED("The operator is removed, and their logins have ended."),
    PASSWORD_CHANGED("Your password is changed. Log in with the new one."),
    RELEASED("The restore is released, and holds no payment any more."),
    KEY_ACCEPTED("The key is accepted. The workers go on with it within seconds."),
    RESENT("The refund is sent under a new key, unless the gateway shows it by now."),
    RESOLVED("The finding is marked as resolved."),
    NOT_OPEN("warn", "That finding was not open any more, so nothing was done."),
    ALREADY_SENT(
            "warn", "That form had been sent already, so nothing more was done. This page shows where things stand.");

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
