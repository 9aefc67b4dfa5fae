package dev.payonce.api.console;

import dev.payonce.api.http.Problem;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One form of a page. If it has just been refused, it has what was typed, and the rules that this broke. */
record FormView(
        PageContext context, String action, @Nullable RefusedForm refused) {
    /** What was typed into the field, or else its initial value. */
    @Nullable
    String value(String name, @Nullable String initial) {
        return refused == null
                ? initial
                : sent(refused, name).stream().findFirst().orElse("");
    }

    /** For a checkbox, a radio button or an option. */
    boolean isChosen(String name, String value, boolean initially) {
        return refused == null ? initially : sent(refused, name).contains(value);
    }

    /** Why the field was refused, such as "Must not be blank." */
    @Nullable
    String reason(String name) {
        return refused == null
                ? null
                : refused.problem().errors().stream()
                        .filter(fault -> fault.isAbout(name))
                        .map(Problem.Fault::detail)
                        .map(Formats::sentence)
                        .findFirst()
                        .orElse(null);
    }

    /** The id of the element that shows the reason. */
    String reasonId(String name) {
        return action.replace('/', '-').substring(1) + "-" + name;
    }

    private static List<String> sent(RefusedForm refused, String name) {
        return List.of(refused.input().getOrDefault(name, new String[0]));
    }
}
