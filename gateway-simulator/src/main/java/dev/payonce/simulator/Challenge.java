package dev.payonce.simulator;

import java.net.URI;

/**
 * A 3-D Secure challenge. Its intent keeps it after it has ended, so that a second click still leads back to the shop.
 *
 * @param url its page
 */
record Challenge(String id, String url, String returnUrl, boolean passed) {
    static Challenge start(String origin, Ledger ledger, Intent intent, String returnUrl) {
        var id = Table.randomLetters();
        var account = ledger.account == null ? "" : "&account=" + ledger.account;
        return new Challenge(id, origin + ChallengePage.PREFIX + id + "?" + query(intent) + account, returnUrl, false);
    }

    Challenge pass() {
        return new Challenge(id, url, returnUrl, true);
    }

    /** The return URL, with the intent and its secret added to its query. */
    String wayBack(Intent intent) {
        var parts = URI.create(returnUrl).toASCIIString().split("#", 2);
        return parts[0]
                + (parts[0].contains("?") ? "&" : "?")
                + query(intent)
                + (parts.length == 2 ? "#" + parts[1] : "");
    }

    private static String query(Intent intent) {
        return "payment_intent=" + intent.id() + "&payment_intent_client_secret=" + intent.clientSecret();
    }
}
