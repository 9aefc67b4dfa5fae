package dev.payonce.api.console;

import static java.util.Objects.requireNonNullElse;
import static org.springframework.http.HttpStatus.BAD_REQUEST;

import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Text;
import dev.payonce.core.search.SearchCriteria;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;

/** The fields of a form or of an address. One that is blank counts as absent. */
record Form(HttpServletRequest request) {
    @Nullable
    String text(String name, int maxCharacters) {
        String typed = typed(name, maxCharacters);
        return typed == null ? null : SearchCriteria.trim(typed);
    }

    /** With any spaces around it. */
    @Nullable
    String typed(String name, int maxCharacters) {
        String text = requireNonNullElse(request.getParameter(name), "");
        Text.objection(text, maxCharacters).ifPresent(rule -> {
            throw refusal(name, rule);
        });
        return SearchCriteria.trim(text).isEmpty() ? null : text;
    }

    Query query() {
        return new Query(request.getParameterMap());
    }

    static Problem refusal(String name, String rule) {
        return Problem.of(BAD_REQUEST, "invalid_parameter", "The field “" + name + "” " + rule + ".");
    }
}
