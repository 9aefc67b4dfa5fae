package dev.payonce.api.admin;

import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Json;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Takes;
import dev.payonce.core.restores.Restores;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The losses of commits that were noticed, and the release of the payments that they hold. */
@RestController
@RequestMapping("/admin/v1/restores")
record RestoresController(Restores restores, OperatorActions controls) {
    @GetMapping
    @Takes(query = true)
    void list(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Query query = new Query(request.getParameterMap());
        long after = query.after(Long.MAX_VALUE);
        int limit = query.limit();
        query.check();
        Json.send(response, OK, Page.of(restores.list(after, limit), Restores.View::seq));
    }

    @PostMapping("/{id}/release")
    void release(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Json.send(response, OK, controls.release(request, id));
    }
}
