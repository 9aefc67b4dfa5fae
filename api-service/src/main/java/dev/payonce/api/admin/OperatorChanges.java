package dev.payonce.api.admin;

import static dev.payonce.core.operations.AuditLog.DONE;

import dev.payonce.api.http.Problems;
import dev.payonce.api.logins.EnvironmentOperator;
import dev.payonce.api.logins.Passwords;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.AuditLog.Action;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Operator;
import dev.payonce.core.operators.OperatorNames;
import dev.payonce.core.operators.Operators;
import dev.payonce.core.operators.Role;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/** Adds, changes and removes operators, from the console or the admin API. The audit log has each change, but no password. */
@Component
public record OperatorChanges(
        AuditLog audit, Operators operators, Passwords passwords, EnvironmentOperator environment) {
    /** What is null stays as it is. */
    public record Request(
            @Nullable String name,
            @Nullable Role role,
            @Nullable String password,
            boolean removePassword) {}

    public Operator.Stored add(Actor by, String name, Role role, @Nullable String password) {
        String hash = hash(password);
        return audit.around(
                new Action(by, "operator.create", null, OperatorNames.clean(name) + " as " + role.label()),
                () -> {
                    refuseIfReserved(name);
                    return operators.create(name, role, hash);
                },
                made -> "made " + made.id());
    }

    public Operator.Stored change(Actor by, Operator.Stored operator, Request request) {
        // Sending the name that it has already must not end its sessions.
        String name =
                request.name() == null || OperatorNames.clean(request.name()).equals(operator.name())
                        ? null
                        : OperatorNames.clean(request.name());
        String hash = hash(request.password());
        var change =
                new Operators.Change(name, request.role(), hash, request.removePassword() && operator.hasPassword());
        return audit.around(
                        new Action(by, "operator.change", operator.id(), describe(operator, change)),
                        () -> {
                            refuseIfReserved(name);
                            return operators.change(operator.id(), change);
                        },
                        changed -> changed.isPresent() ? DONE : "refused: no such operator")
                .orElseThrow(() -> Problems.notFound("operator"));
    }

    /** Somebody who has only single sign-on may not add a password, which would outlast their account at the provider. */
    public Operator.Stored changeOwnPassword(Actor by, Operator self, String password) {
        if (self instanceof Operator.Stored stored && stored.hasPassword()) {
            return change(by, stored, new Request(null, null, password, false));
        }
        throw Problems.of(
                HttpStatus.CONFLICT,
                "invalid_state",
                "Your password is set by PAYONCE_ADMIN_PASSWORD or at your identity provider, and not here.");
    }

    public void remove(Actor by, Operator.Stored operator) {
        audit.around(
                new Action(by, "operator.remove", operator.id(), operator.name()),
                () -> operators.remove(operator.id()));
    }

    private @Nullable String hash(@Nullable String password) {
        return password == null ? null : passwords.hash(password).orElseThrow(Problems::tooManyPasswordsAtOnce);
    }

    private void refuseIfReserved(@Nullable String name) {
        if (name != null && environment.hasName(name)) {
            throw Operators.nameTaken();
        }
    }

    private static String describe(Operator.Stored operator, Operators.Change change) {
        StringJoiner text = new StringJoiner(", ", operator.name() + ": ", "");
        text.setEmptyValue(operator.name() + ": no change");
        if (change.name() != null) {
            text.add("renamed to " + change.name());
        }
        if (change.role() != null && change.role() != operator.role()) {
            text.add("from " + operator.role().label() + " to " + change.role().label());
        }
        if (change.passwordHash() != null) {
            text.add("new password");
        }
        if (change.removePassword()) {
            text.add("password removed");
        }
        return text.toString();
    }
}
