package dev.payonce.api.admin;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.CREATED;

import dev.payonce.api.http.Body;
import dev.payonce.api.http.JsonReply;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Query;
import dev.payonce.api.logins.Passwords;
import dev.payonce.core.Labeled;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Operator;
import dev.payonce.core.operators.OperatorNames;
import dev.payonce.core.operators.Operators;
import dev.payonce.core.operators.Role;
import dev.payonce.core.requests.Fields;
import java.io.IOException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** The operators, for admins, and each operator's own password. */
@Controller
@RequestMapping("/admin/v1")
record OperatorsController(Operators operators, OperatorChanges changes) {
    @GetMapping("/operators")
    @NeedsRole(Role.ADMIN)
    Page<Operator.Stored> list(Query query) {
        return query.oldestFirst(operators::list, Operator.Stored::seq);
    }

    @PostMapping("/operators")
    @NeedsRole(Role.ADMIN)
    JsonReply create(Actor actor, Body body) throws IOException {
        Fields fields = body.fields();
        fields.require("name", "role");
        String name = checked(fields, "name", OperatorNames::objection);
        Role role = role(fields);
        String password = checked(fields, "password", Passwords::objection);
        fields.check();
        return new JsonReply(CREATED, changes.add(actor, requireNonNull(name), requireNonNull(role), password));
    }

    @PatchMapping("/operators/{id}")
    @NeedsRole(Role.ADMIN)
    Operator.Stored change(Actor actor, Operator.Stored operator, Body body) throws IOException {
        Fields fields = body.fields();
        var request = new OperatorChanges.Request(
                checked(fields, "name", OperatorNames::objection),
                role(fields),
                checked(fields, "password", Passwords::objection),
                fields.flag("remove_password"));
        if (request.removePassword() && request.password() != null) {
            fields.refuse("remove_password", "must not be given together with a password");
        }
        fields.check();
        return changes.change(actor, operator, request);
    }

    @DeleteMapping("/operators/{id}")
    @NeedsRole(Role.ADMIN)
    Operator.Stored remove(Actor actor, Operator.Stored operator) {
        changes.remove(actor, operator);
        return operator;
    }

    /** HTTP Basic has just proven the present password. */
    @PostMapping("/password")
    @NeedsRole(Role.VIEWER)
    Operator.Stored changeOwnPassword(Actor actor, Operator self, Body body) throws IOException {
        Fields fields = body.fields();
        fields.require("password");
        String password = checked(fields, "password", Passwords::objection);
        fields.check();
        return changes.changeOwnPassword(actor, self, requireNonNull(password));
    }

    private static @Nullable Role role(Fields fields) {
        return fields.parsed(
                "role", Fields.MAX_BYTES, text -> Labeled.parse(Role.values(), text), Labeled.rule(Role.values()));
    }

    private static @Nullable String checked(Fields fields, String name, Function<String, Optional<String>> objection) {
        String text = fields.parsed(name, Fields.MAX_BYTES, Optional::of, "");
        Optional.ofNullable(text).flatMap(objection).ifPresent(rule -> fields.refuse(name, rule));
        return text;
    }
}
