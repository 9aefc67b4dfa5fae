package dev.payonce.api.http;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.core.requests.TextRules;
import dev.payonce.core.search.SearchCriteria;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The fields of an HTML form, whether it was posted or sent as a query. Unknown fields are ignored. */
public record Form(Function<String, @Nullable String> fields) {
    /** Null if the field is absent or blank. */
    public @Nullable String text(String name, int maxCharacters) {
        String untrimmed = untrimmed(name, maxCharacters);
        return untrimmed == null ? null : SearchCriteria.trim(untrimmed);
    }

    public @Nullable String untrimmed(String name, int maxCharacters) {
        String text = requireNonNullElse(raw(name), "");
        TextRules.objection(text, maxCharacters).ifPresent(rule -> {
            throw invalid(name, rule);
        });
        return SearchCriteria.trim(text).isEmpty() ? null : text;
    }

    /** Exactly as it was sent, even if blank. */
    public @Nullable String raw(String name) {
        return fields.apply(name);
    }

    public static Problem invalid(String name, String rule) {
        return Problems.badFormField(name, rule);
    }
}
