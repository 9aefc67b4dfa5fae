package dev.payonce.api.admin;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.CREATED;

import dev.payonce.api.http.Body;
import dev.payonce.api.http.JsonReply;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Query;
import dev.payonce.core.Labeled;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.Accounts.Account;
import dev.payonce.core.accounts.NewSecret;
import dev.payonce.core.accounts.Scope;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Role;
import dev.payonce.core.requests.Fields;
import java.io.IOException;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import tools.jackson.databind.JsonNode;

/** Accounts and their keys, for operators. */
@Controller
@RequestMapping("/admin/v1/accounts")
record AccountsController(Accounts accounts, AccountChanges changes) {
    private static final int MAX_SCOPES = 100;

    @GetMapping
    @NeedsRole(Role.VIEWER)
    Page<Account> list(Query query) {
        return query.oldestFirst(accounts::list, Account::seq);
    }

    @PostMapping
    @NeedsRole(Role.ADMIN)
    JsonReply create(Actor actor, Body body) throws IOException {
        return new JsonReply(CREATED, changes.create(actor, name(body), NewSecret.random()));
    }

    @PatchMapping("/{id}")
    @NeedsRole(Role.ADMIN)
    Account rename(Actor actor, Account account, Body body) throws IOException {
        return changes.rename(actor, account, name(body));
    }

    @GetMapping("/{id}/keys")
    @NeedsRole(Role.VIEWER)
    Page<Accounts.Key> keys(Account account, Query query) {
        return query.pageOf(accounts.keys(account.seq()), Accounts.Key::createdAt, Accounts.Key::id);
    }

    @PostMapping("/{id}/keys")
    @NeedsRole(Role.ADMIN)
    JsonReply addKey(Actor actor, Account account, Body body) throws IOException {
        Fields fields = body.fieldsUnlessNone();
        var request = new Accounts.KeyRequest(name(fields), scopes(fields));
        fields.check();
        return new JsonReply(CREATED, changes.addKey(actor, account, request, NewSecret.random()));
    }

    @DeleteMapping("/{id}/keys/{keyId}")
    @NeedsRole(Role.ADMIN)
    Accounts.Key revoke(Actor actor, Account account, @PathVariable String keyId) {
        return changes.revokeKey(actor, account, keyId);
    }

    private static String name(Body body) throws IOException {
        Fields fields = body.fields();
        fields.require("name");
        String name = name(fields);
        fields.check();
        return requireNonNull(name);
    }

    private static @Nullable String name(Fields fields) {
        String name = fields.nonBlankText("name", AccountChanges.MAX_NAME);
        return name == null ? null : name.strip();
    }

    /** An empty list is refused, since counting it as left out would grant every scope. */
    private static @Nullable Set<Scope> scopes(Fields fields) {
        fields.keepEmpty("scopes");
        List<JsonNode> labels = fields.array("scopes", MAX_SCOPES);
        if (labels == null) {
            return null;
        }
        Set<Scope> scopes = EnumSet.noneOf(Scope.class);
        for (int i = 0; i < labels.size(); i++) {
            String index = Integer.toString(i);
            Labeled.parse(Scope.values(), labels.get(i).asString(""))
                    .ifPresentOrElse(scopes::add, () -> fields.refuse("scopes", index, Labeled.rule(Scope.values())));
        }
        return scopes;
    }
}
