package dev.payonce.core.operators;

import dev.payonce.core.requests.TextRules;
import java.text.Normalizer;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/** The rules for an operator's name. Letter case, extra spaces and invisible characters do not make another name. */
public final class OperatorNames {
    /** The longest e-mail address. */
    public static final int MAX_CHARACTERS = 254;

    private static final Pattern INVISIBLE = Pattern.compile("\\p{Cf}");
    private static final Pattern SPACES = Pattern.compile("\\p{IsWhite_Space}+");
    private static final Pattern FORBIDDEN = Pattern.compile("[:\\p{Cc}]");

    private OperatorNames() {}

    /** The name as it is stored and shown. */
    public static String clean(String typed) {
        String visible = INVISIBLE.matcher(typed).replaceAll("");
        return Normalizer.normalize(SPACES.matcher(visible).replaceAll(" ").strip(), Normalizer.Form.NFC);
    }

    /** The name as it is compared. */
    public static String fold(String typed) {
        return clean(typed).toLowerCase(Locale.ROOT);
    }

    /** The rule that the name breaks, if any. */
    public static Optional<String> objection(String typed) {
        String name = clean(typed);
        if (name.isEmpty()) {
            return Optional.of("must not be blank");
        }
        // HTTP Basic ends the name at the first colon.
        return FORBIDDEN.matcher(name).find()
                ? Optional.of("must not contain a colon or a control character")
                : TextRules.objection(name, MAX_CHARACTERS);
    }
}
