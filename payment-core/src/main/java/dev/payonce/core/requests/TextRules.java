package dev.payonce.core.requests;

import java.util.Optional;

/** The rules for any text that a client gives. */
public final class TextRules {
    public static final String HALF_A_PAIR = "must not contain half of a surrogate pair";

    private TextRules() {}

    /** The rule that the text breaks, if it is too long or PostgreSQL could not store it exactly. */
    public static Optional<String> objection(String text, int maxCharacters) {
        int characters = 0;
        for (int i = 0; i < text.length(); characters++) {
            int codePoint = text.codePointAt(i);
            if (codePoint == 0) {
                return Optional.of("must not contain NUL");
            }
            if (Character.getType(codePoint) == Character.SURROGATE) {
                return Optional.of(HALF_A_PAIR);
            }
            i += Character.charCount(codePoint);
        }
        return characters > maxCharacters
                ? Optional.of("must be at most " + maxCharacters + " characters")
                : Optional.empty();
    }
}
