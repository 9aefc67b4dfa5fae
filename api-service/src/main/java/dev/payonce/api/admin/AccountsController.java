package dev.payonce.api.admin;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.CREATED;

import dev.payonce.api.http.Body;
import dev.payonce.api.http.JsonReply;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Query;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.Accounts.Account;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Role;
import dev.payonce.core.requests.Fields;
import java.io.IOException;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** Accounts and their keys, for operators. */
@Controller
@RequestMapping("/admin/v1/accounts")
record AccountsController(Accounts accounts, OperatorActions actions) {
    @GetMapping
    @NeedsRole(Role.VIEWER)
    Page<Account> list(Query query) {
        return query.oldestFirst(accounts::list, Account::seq);
    }

    @PostMapping
    @NeedsRole(Role.ADMIN)
    JsonReply create(Actor actor, Body body) throws IOException {
        Fields fields = body.fields();
        fields.require("name");
        String name = fields.nonBlankText("name", OperatorActions.MAX_NAME);
        fields.check();
        return new JsonReply(CREATED, actions.createAccount(actor, requireNonNull(name)));
    }

    @GetMapping("/{id}/keys")
    @NeedsRole(Role.VIEWER)
    Page<Accounts.Key> keys(Account account, Query query) {
        return query.pageOf(accounts.keys(account.seq()), Accounts.Key::createdAt, Accounts.Key::id);
    }

    @PostMapping("/{id}/keys")
    @NeedsRole(Role.ADMIN)
    JsonReply addKey(Actor actor, Account account) {
        return new JsonReply(CREATED, actions.addKey(actor, account));
    }

    @DeleteMapping("/{id}/keys/{keyId}")
    @NeedsRole(Role.ADMIN)
    Accounts.Key revoke(Actor actor, Account account, @PathVariable String keyId) {
        return actions.revokeKey(actor, account, keyId);
    }
}
