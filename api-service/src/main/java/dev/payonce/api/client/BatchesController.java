package dev.payonce.api.client;

import dev.payonce.api.http.Admission;
import dev.payonce.api.http.NeedsScope;
import dev.payonce.api.http.Problems;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.accounts.Scope;
import dev.payonce.core.batches.BatchReports;
import dev.payonce.core.batches.Batches;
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

    @GetMapping
    @NeedsScope(Scope.READ)
    BatchReports.Report report(Caller caller, @PathVariable String batch) {
        admission.admitList();
        return read(caller, batch);
    }

    @PostMapping("/cancel")
    @NeedsScope(Scope.CHARGE)
    BatchReports.Report cancel(Caller caller, @PathVariable String batch) {
        admission.admitList();
        batches.cancel(caller, batch, CHUNKS_BEFORE_ANSWER);
        return read(caller, batch);
    }

    private BatchReports.Report read(Caller caller, String batch) {
        return reports.of(caller, batch).orElseThrow(() -> Problems.notFound("batch"));
    }
}
