package dev.payonce.api.client;

import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Admission;
import dev.payonce.api.http.JsonReply;
import dev.payonce.api.http.NeedsScope;
import dev.payonce.api.http.Problems;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.accounts.Scope;
import dev.payonce.core.accounts.ValidKey;
import dev.payonce.core.batches.BatchReports;
import dev.payonce.core.batches.Batches;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** A batch's progress, and its cancel. */
@Controller
@RequestMapping("/v1/batches/{batch}")
record BatchesController(Batches batches, BatchReports reports, Admission admission) {
    /** Enough to cancel a batch of one bulk request before the answer. Workers cancel the rest of a larger one. */
    private static final int CHUNKS_BEFORE_ANSWER = 4;

    /** All that a key learns which may not read. */
    record CancelOnly(String batch, @Nullable Instant canceledAt) {}

    @GetMapping
    @NeedsScope(Scope.READ)
    BatchReports.Report report(Caller caller, @PathVariable String batch) {
        admission.admitList();
        return read(caller, batch);
    }

    @PostMapping("/cancel")
    @NeedsScope(Scope.CHARGE)
    JsonReply cancel(ValidKey key, @PathVariable String batch) {
        admission.admitList();
        batches.cancel(key.caller(), batch, CHUNKS_BEFORE_ANSWER);
        BatchReports.Report report = read(key.caller(), batch);
        return new JsonReply(OK, key.has(Scope.READ) ? report : new CancelOnly(batch, report.canceledAt()));
    }

    private BatchReports.Report read(Caller caller, String batch) {
        return reports.of(caller, batch).orElseThrow(() -> Problems.notFound("batch"));
    }
}
