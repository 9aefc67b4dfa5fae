package dev.payonce.api.accounts;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.CREATED;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Fields;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Problem;
import dev.payonce.core.accounts.Accounts;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Accounts and their keys, for operators. */
@RestController
@RequestMapping("/admin/v1/accounts")
final class AccountsController {
    private static final int MAX_NAME = 255;

    private final Accounts accounts;

    AccountsController(Accounts accounts) {
        this.accounts = accounts;
    }

    @PostMapping
    void create(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Fields fields = Json.read(request);
        fields.require("name");
        String name = fields.name("name", MAX_NAME);
        fields.check();
        Json.send(response, CREATED, accounts.create(requireNonNull(name)));
    }

    @GetMapping("/{id}/keys")
    void keys(@PathVariable String id, HttpServletResponse response) throws IOException {
        Json.send(response, OK, new Page<>(accounts.keys(account(id)), null));
    }

    @PostMapping("/{id}/keys")
    void addKey(@PathVariable String id, HttpServletResponse response) throws IOException {
        Json.send(response, CREATED, accounts.addKey(account(id)));
    }

    @DeleteMapping("/{id}/keys/{keyId}")
    void revoke(@PathVariable String id, @PathVariable String keyId, HttpServletResponse response) throws IOException {
        Json.send(response, OK, accounts.revoke(account(id), keyId).orElseThrow(() -> Problem.notFound("key")));
    }

    private int account(String id) {
        return accounts.seqOf(id).orElseThrow(() -> Problem.notFound("account"));
    }
}
