package dev.payonce.api.http;

import java.util.Optional;

/** The rule for any text that a client gives. */
public final class Text {
    static final String HALF_A_PAIR = "must not contain half of a surrogate pair";

    private Text() {}

    /** Why PostgreSQL could not give this text back exactly, or why it is too long. */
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
