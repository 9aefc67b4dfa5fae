package dev.payonce.api.admin;

import static dev.payonce.core.operations.AuditLog.DONE;
import static java.util.stream.Collectors.joining;

import dev.payonce.api.http.Problems;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.Accounts.Account;
import dev.payonce.core.accounts.NewSecret;
import dev.payonce.core.accounts.Scope;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.AuditLog.Action;
import dev.payonce.core.operations.AuditLog.Actor;
import org.springframework.stereotype.Component;

/** Changes accounts and their keys, from the console or the admin API. Each change is in the audit log. */
@Component
public record AccountChanges(AuditLog audit, Accounts accounts) {
    public static final int MAX_NAME = 255;

    public Accounts.NewAccount create(Actor by, String name, NewSecret secret) {
        return audit.around(
                new Action(by, "account.create", null, name),
                () -> accounts.create(name, secret),
                made -> result(made.id(), made.repeated()));
    }

    public Account rename(Actor by, Account account, String name) {
        audit.around(
                new Action(by, "account.rename", account.id(), "from " + account.name() + " to " + name),
                () -> accounts.rename(account.seq(), name));
        return accounts.find(account.id()).orElseThrow();
    }

    public Accounts.NewKey addKey(Actor by, Account account, Accounts.KeyRequest request, NewSecret secret) {
        String scopes = request.scopes() == null
                ? "all scopes"
                : request.scopes().stream().sorted().map(Scope::label).collect(joining(", "));
        String detail = request.name() == null ? scopes : request.name() + ": " + scopes;
        return audit.around(
                new Action(by, "key.create", account.id(), detail),
                () -> accounts.addKey(account.seq(), request, secret),
                made -> result(made.id(), made.repeated()));
    }

    public Accounts.Key revokeKey(Actor by, Account account, String keyId) {
        return audit.around(
                        new Action(by, "key.revoke", account.id(), keyId),
                        () -> accounts.revoke(account.seq(), keyId),
                        key -> key.isPresent() ? DONE : "refused: no such key")
                .orElseThrow(() -> Problems.notFound("key"));
    }

    private static String result(String id, boolean repeated) {
        return repeated ? "nothing new: the same form had made " + id : "made " + id;
    }
}
