package dev.payonce.api.client;

import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Admission;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Problem;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.batches.BatchReports;
import dev.payonce.core.batches.Batches;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** A batch's progress, and its cancel. */
@RestController
@RequestMapping("/v1/batches/{batch}")
record BatchesController(Callers callers, Batches batches, BatchReports reports, Admission admission) {
    /** So that a batch of one bulk request is canceled by the time of the answer. */
    private static final int CHUNKS_BEFORE_ANSWER = 4;

    @GetMapping
    void report(@PathVariable String batch, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        send(callers.of(request), batch, response);
    }

    @PostMapping("/cancel")
    void cancel(@PathVariable String batch, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Caller caller = callers.of(request);
        batches.cancel(caller, batch, CHUNKS_BEFORE_ANSWER);
        send(caller, batch, response);
    }

    private void send(Caller caller, String batch, HttpServletResponse response) throws IOException {
        try (var _ = admission.toList()) {
            Json.send(response, OK, reports.of(caller, batch).orElseThrow(() -> Problem.notFound("batch")));
        }
    }
}
