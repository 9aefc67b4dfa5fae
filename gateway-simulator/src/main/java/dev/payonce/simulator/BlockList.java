package dev.payonce.simulator;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The cards and email addresses of the payments that were refunded as fraudulent. */
final class BlockList {
    /** Everybody pays with the same few tokens, so each customer's counts as a card of its own. */
    private record Card(@Nullable TestToken token, @Nullable String customer) {
        static Card of(Intent intent) {
            return new Card(intent.token(), intent.terms().customer());
        }
    }

    private final Set<Card> cards = new HashSet<>();
    private final Set<String> emails = new HashSet<>();

    void add(Intent intent) {
        cards.add(Card.of(intent));
        var email = intent.terms().receiptEmail();
        if (email != null) {
            emails.add(email.toLowerCase(Locale.ROOT));
        }
    }

    boolean blocks(Intent intent) {
        var email = intent.terms().receiptEmail();
        return cards.contains(Card.of(intent)) || (email != null && emails.contains(email.toLowerCase(Locale.ROOT)));
    }
}
