package dev.payonce.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.payonce.api.admin.AccountChanges;
import dev.payonce.api.http.Form;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Reply;
import dev.payonce.core.ClientJson;
import dev.payonce.core.Hashes;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.Accounts.Account;
import dev.payonce.core.accounts.NewSecret;
import dev.payonce.core.accounts.Scope;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Role;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.CookieValue;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** Accounts and their keys. */
@Controller
@RequestMapping(AccountPages.PATH)
record AccountPages(Accounts accounts, AccountChanges changes) {
    static final String PATH = "/console/accounts";

    private static final int PAGE_SIZE = 100;

    static String describe(Scope scope) {
        return switch (scope) {
            case READ -> "Reads payments, refunds, batches and events";
            case CHARGE -> "Makes, changes, captures and cancels payments";
            case REFUND -> "Refunds payments";
            case WEBHOOKS -> "Manages webhook endpoints, and so can have every event sent to it";
            case ERASE -> "Erases personal text for good";
        };
    }

    static String scopesOf(Accounts.Key key) {
        return key.scopes().stream().map(Scope::label).collect(joining(", "));
    }

    @GetMapping
    @NeedsRole(Role.VIEWER)
    HtmlPage list(Query query) {
        Page<Account> page = Page.of(accounts.list(query.after(0), PAGE_SIZE), Account::seq);
        return new HtmlPage("accounts", Map.of("page", page));
    }

    @PostMapping
    @NeedsRole(Role.ADMIN)
    @SafeToRepeat
    HtmlPage create(Actor actor, Form form, @CookieValue(LoginRepository.COOKIE_NAME) String session) {
        String name = name(form);
        Accounts.NewAccount made = changes.create(actor, name, secretFor(session, form, name));
        return page(accounts.find(made.id()).orElseThrow(), made.apiKey(), made.repeated());
    }

    @GetMapping("/{id}")
    @NeedsRole(Role.VIEWER)
    HtmlPage read(Account account) {
        return page(account, "", false);
    }

    @PostMapping("/{id}/rename")
    @NeedsRole(Role.ADMIN)
    Reply rename(Actor actor, Account account, Form form) {
        changes.rename(actor, account, name(form));
        return FlashMessage.RENAMED.at(path(account));
    }

    @PostMapping("/{id}/keys")
    @NeedsRole(Role.ADMIN)
    @SafeToRepeat
    HtmlPage addKey(Actor actor, Account account, Form form, @CookieValue(LoginRepository.COOKIE_NAME) String session) {
        Set<Scope> scopes = EnumSet.allOf(Scope.class);
        boolean limited = scopes.removeIf(scope -> form.raw("scope_" + scope.label()) == null);
        if (scopes.isEmpty()) {
            throw Form.invalid("scopes", "must have at least one box ticked");
        }
        var request = new Accounts.KeyRequest(form.text("name", AccountChanges.MAX_NAME), limited ? scopes : null);
        NewSecret secret = secretFor(session, form, List.of(account.id(), request));
        Accounts.NewKey made = changes.addKey(actor, account, request, secret);
        return page(account, made.apiKey(), made.repeated());
    }

    @PostMapping("/{id}/keys/{keyId}/revoke")
    @NeedsRole(Role.ADMIN)
    Reply revoke(Actor actor, Account account, @PathVariable String keyId) {
        changes.revokeKey(actor, account, keyId);
        return FlashMessage.REVOKED.at(path(account));
    }

    /** A new key is shown in the answer to its POST, since a redirect would have to store it somewhere. */
    private HtmlPage page(Account account, String newKey, boolean repeated) {
        List<Accounts.Key> keys = accounts.keys(account.seq());
        return new HtmlPage(
                "account",
                Map.of("account", account, "keys", keys, "secret", newKey, "repeated", repeated),
                path(account));
    }

    /**
     * After a double click the browser shows only the second answer, so the same form must make the same key. It follows
     * from the session's token, which is not stored.
     */
    private static NewSecret secretFor(String session, Form form, Object input) {
        String formToken = form.raw("_once");
        return formToken == null
                ? NewSecret.random()
                : new NewSecret(Hashes.hmac(session.getBytes(UTF_8), "key " + formToken, ClientJson.json(input)));
    }

    private static String name(Form form) {
        String name = form.text("name", AccountChanges.MAX_NAME);
        if (name == null) {
            throw Form.invalid("name", "must not be blank");
        }
        return name;
    }

    private static String path(Account account) {
        return PATH + "/" + account.id();
    }
}
