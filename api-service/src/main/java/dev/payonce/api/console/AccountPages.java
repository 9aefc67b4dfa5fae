package dev.payonce.api.console;

import dev.payonce.api.admin.OperatorActions;
import dev.payonce.api.http.Form;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Reply;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.Accounts.Account;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Role;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** Accounts and their keys. */
@Controller
@RequestMapping("/console/accounts")
record AccountPages(Accounts accounts, OperatorActions actions) {
    private static final int PAGE_SIZE = 100;

    @GetMapping
    @NeedsRole(Role.VIEWER)
    HtmlPage list(Query query) {
        Page<Account> page = Page.of(accounts.list(query.after(0), PAGE_SIZE), Account::seq);
        return new HtmlPage("accounts", Map.of("page", page));
    }

    @PostMapping
    @NeedsRole(Role.ADMIN)
    HtmlPage create(Actor actor, Form form) {
        String name = form.text("name", OperatorActions.MAX_NAME);
        if (name == null) {
            throw Form.invalid("name", "must not be blank");
        }
        Accounts.NewAccount created = actions.createAccount(actor, name);
        return page(accounts.find(created.id()).orElseThrow(), created.apiKey());
    }

    @GetMapping("/{id}")
    @NeedsRole(Role.VIEWER)
    HtmlPage read(Account account) {
        return page(account, "");
    }

    @PostMapping("/{id}/keys")
    @NeedsRole(Role.ADMIN)
    HtmlPage addKey(Actor actor, Account account) {
        return page(account, actions.addKey(actor, account).apiKey());
    }

    @PostMapping("/{id}/keys/{keyId}/revoke")
    @NeedsRole(Role.ADMIN)
    Reply revoke(Actor actor, Account account, @PathVariable String keyId) {
        actions.revokeKey(actor, account, keyId);
        return FlashMessage.REVOKED.at("/console/accounts/" + account.id());
    }

    /** A new key is shown in the answer to its POST, since a redirect would have to store it somewhere. */
    private HtmlPage page(Account account, String newKey) {
        return new HtmlPage(
                "account", Map.of("account", account, "keys", accounts.keys(account.seq()), "secret", newKey),
                "/console/accounts/" + account.id());
    }
}
