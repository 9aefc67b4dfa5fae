package dev.payonce.api.admin;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.CREATED;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Fields;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Takes;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Accounts;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Accounts and their keys, for operators. */
@RestController
@RequestMapping("/admin/v1/accounts")
record AccountsController(Accounts accounts, OperatorActions controls) {
    @GetMapping
    @Takes(query = true)
    void list(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Query query = new Query(request.getParameterMap());
        long after = query.after(0);
        int limit = query.limit();
        query.check();
        ResultPage<Accounts.Account> found = accounts.list(after, limit);
        Json.send(response, OK, Page.of(found, Accounts.Account::seq));
    }

    @PostMapping
    @Takes(body = true)
    void create(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Fields fields = Json.read(request);
        fields.require("name");
        String name = fields.name("name", OperatorActions.MAX_NAME);
        fields.check();
        Json.send(response, CREATED, controls.createAccount(request, requireNonNull(name)));
    }

    @GetMapping("/{id}/keys")
    @Takes(query = true)
    void keys(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        List<Accounts.Key> all = accounts.keys(account(id).seq());
        Query query = new Query(request.getParameterMap());
        Json.send(response, OK, Page.cut(all, query, Accounts.Key::createdAt, Accounts.Key::id));
    }

    @PostMapping("/{id}/keys")
    void addKey(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Json.send(response, CREATED, controls.addKey(request, account(id)));
    }

    @DeleteMapping("/{id}/keys/{keyId}")
    void revoke(
            @PathVariable String id,
            @PathVariable String keyId,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        Json.send(response, OK, controls.revokeKey(request, account(id), keyId));
    }

    private Accounts.Account account(String id) {
        return accounts.find(id).orElseThrow(() -> Problem.notFound("account"));
    }
}
