package dev.payonce.api.console;

import dev.payonce.api.admin.OperatorActions;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Problem;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Accounts;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Accounts and their keys. */
@RestController
@RequestMapping("/console/accounts")
record AccountPages(Pages pages, Accounts accounts, OperatorActions controls) {
    private static final int PAGE = 100;

    @GetMapping
    void list(HttpServletRequest request, HttpServletResponse response) throws IOException {
        long after = new Form(request).query().after(0);
        ResultPage<Accounts.Account> found = accounts.list(after, PAGE);
        pages.show("accounts", Map.of("page", Page.of(found, Accounts.Account::seq)), request, response);
    }

    @PostMapping
    void create(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String name = new Form(request).text("name", OperatorActions.MAX_NAME);
        if (name == null) {
            throw Form.refusal("name", "must not be blank");
        }
        Accounts.NewAccount made = controls.createAccount(request, name);
        show(find(made.id()), made.apiKey(), request, response);
    }

    @GetMapping("/{id}")
    void read(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        show(find(id), "", request, response);
    }

    @PostMapping("/{id}/keys")
    void addKey(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Accounts.Account account = find(id);
        show(account, controls.addKey(request, account).apiKey(), request, response);
    }

    @PostMapping("/{id}/keys/{keyId}/revoke")
    void revoke(
            @PathVariable String id,
            @PathVariable String keyId,
            HttpServletRequest request,
            HttpServletResponse response) {
        controls.revokeKey(request, find(id), keyId);
        Notice.REVOKED.showAt("/console/accounts/" + id, response);
    }

    /** A new key is in the answer to its POST, since a redirect would have to keep it somewhere. */
    private void show(Accounts.Account account, String secret, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        pages.show(
                "account",
                Map.of("account", account, "keys", accounts.keys(account.seq()), "secret", secret),
                request,
                response);
    }

    private Accounts.Account find(String id) {
        return accounts.find(id).orElseThrow(() -> Problem.notFound("account"));
    }
}
