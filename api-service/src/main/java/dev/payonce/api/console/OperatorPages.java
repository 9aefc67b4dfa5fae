package dev.payonce.api.console;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.api.admin.OperatorChanges;
import dev.payonce.api.http.Callers;
import dev.payonce.api.http.Form;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Reply;
import dev.payonce.api.logins.EnvironmentOperator;
import dev.payonce.api.logins.Passwords;
import dev.payonce.api.logins.SingleSignOn;
import dev.payonce.core.Labeled;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Operator;
import dev.payonce.core.operators.OperatorNames;
import dev.payonce.core.operators.Operators;
import dev.payonce.core.operators.Role;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;

/** The operators, for admins, and each operator's own page. */
@Controller
record OperatorPages(
        Operators operators,
        OperatorChanges changes,
        EnvironmentOperator environment,
        SingleSignOn singleSignOn,
        Callers callers) {
    private static final String PATH = "/console/operators";
    private static final String PROFILE = "/console/profile";
    private static final int PAGE_SIZE = 100;

    private static final String NEW_PASSWORD = "new_password";

    static String describe(Role role) {
        return switch (role) {
            case VIEWER -> "Reads payments, accounts and the audit log";
            case SUPPORT -> "Reads, and cancels, retries, syncs and refunds payments";
            case FINANCE -> "Does what support does, exports payments and resolves findings";
            case ADMIN -> "Does everything: also pauses, restores, accounts, keys and operators";
        };
    }

    static String loginsOf(Operator.Stored operator, boolean singleSignOnIsOn) {
        if (singleSignOnIsOn && SingleSignOn.isEmail(operator.name())) {
            return operator.hasPassword() ? "Password or single sign-on" : "Single sign-on";
        }
        return operator.hasPassword() ? "Password" : "Nothing: no password";
    }

    @GetMapping(PATH)
    @NeedsRole(Role.ADMIN)
    HtmlPage list(Query query) {
        var page = Page.of(operators.list(query.after(0), PAGE_SIZE), Operator.Stored::seq);
        return new HtmlPage(
                "operators",
                Map.of("page", page, "fromEnvironment", environment.operator(), "singleSignOn", singleSignOn.isOn()));
    }

    @PostMapping(PATH)
    @NeedsRole(Role.ADMIN)
    Reply add(Actor actor, Form form) {
        String name = checked(form, "name", OperatorNames::objection);
        boolean needsPassword = !singleSignOn.isOn() || !SingleSignOn.isEmail(OperatorNames.clean(name));
        changes.add(actor, name, role(form), needsPassword ? password(form) : passwordIfAny(form));
        return FlashMessage.OPERATOR_ADDED.at(PATH);
    }

    @GetMapping(PATH + "/{id}")
    @NeedsRole(Role.ADMIN)
    HtmlPage read(Operator.Stored operator) {
        return new HtmlPage("operator", Map.of("operator", operator, "singleSignOn", singleSignOn.isOn()));
    }

    @PostMapping(PATH + "/{id}")
    @NeedsRole(Role.ADMIN)
    Reply change(Actor actor, Operator.Stored operator, Form form) {
        String name = checked(form, "name", OperatorNames::objection);
        changes.change(actor, operator, new OperatorChanges.Request(name, role(form), passwordIfAny(form), false));
        return FlashMessage.OPERATOR_CHANGED.at(PATH + "/" + operator.id());
    }

    @PostMapping(PATH + "/{id}/remove-password")
    @NeedsRole(Role.ADMIN)
    Reply removePassword(Actor actor, Operator.Stored operator) {
        changes.change(actor, operator, new OperatorChanges.Request(null, null, null, true));
        return FlashMessage.OPERATOR_CHANGED.at(PATH + "/" + operator.id());
    }

    @PostMapping(PATH + "/{id}/remove")
    @NeedsRole(Role.ADMIN)
    Reply remove(Actor actor, Operator.Stored operator) {
        changes.remove(actor, operator);
        return FlashMessage.OPERATOR_REMOVED.at(PATH);
    }

    @GetMapping(PROFILE)
    @NeedsRole(Role.VIEWER)
    HtmlPage profile(Operator self) {
        return new HtmlPage("profile", Map.of("self", self));
    }

    /** It asks for the present password, so that a browser left open does not give the login away for good. */
    @PostMapping(PROFILE + "/password")
    @NeedsRole(Role.VIEWER)
    Reply changeOwnPassword(Actor actor, Operator self, Form form) {
        String password = password(form);
        if (!password.equals(form.raw("repeated_password"))) {
            throw Form.invalid("repeated_password", "must be the same as the new password");
        }
        return (request, response) -> {
            if (callers.byPassword(self.name(), requireNonNullElse(form.raw("present_password"), ""), request)
                    .isEmpty()) {
                throw Form.invalid("present_password", "is wrong");
            }
            changes.changeOwnPassword(actor, self, password);
            FlashMessage.PASSWORD_CHANGED.at(LoginPage.PATH).send(request, response);
        };
    }

    private static Role role(Form form) {
        return Labeled.parse(Role.values(), requireNonNullElse(form.raw("role"), ""))
                .orElseThrow(() -> Form.invalid("role", Labeled.rule(Role.values())));
    }

    private static String password(Form form) {
        return checked(form, NEW_PASSWORD, Passwords::objection);
    }

    private static @Nullable String passwordIfAny(Form form) {
        return requireNonNullElse(form.raw(NEW_PASSWORD), "").isEmpty() ? null : password(form);
    }

    private static String checked(Form form, String name, Function<String, Optional<String>> objection) {
        String text = requireNonNullElse(form.raw(name), "");
        objection.apply(text).ifPresent(rule -> {
            throw Form.invalid(name, rule);
        });
        return text;
    }
}
