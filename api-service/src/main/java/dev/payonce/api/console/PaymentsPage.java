package dev.payonce.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.api.admin.OperatorActions;
import dev.payonce.api.http.Problem;
import dev.payonce.core.ListPosition;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.search.PaymentSearch;
import dev.payonce.core.search.SearchCriteria;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.stream.Stream;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The search for payments, and its export. */
@RestController
@RequestMapping("/console")
final class PaymentsPage {
    private static final int PAGE = 50;
    private static final int MAX_ACCOUNTS_OFFERED = 200;

    /** Each holds a chunk of rows, and keeps a connection busy. */
    private static final int MAX_EXPORTS = 2;

    private final Pages pages;
    private final PaymentSearch search;
    private final Accounts accounts;
    private final OperatorActions controls;
    private final Semaphore exports = new Semaphore(MAX_EXPORTS);

    PaymentsPage(Pages pages, PaymentSearch search, Accounts accounts, OperatorActions controls) {
        this.pages = pages;
        this.search = search;
        this.accounts = accounts;
        this.controls = controls;
    }

    @GetMapping("/payments")
    void list(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Form form = new Form(request);
        Filters filters = Filters.of(form);
        ListPosition after = form.query().position();
        List<Accounts.Account> offered = Stream.concat(
                        accounts.list(0, MAX_ACCOUNTS_OFFERED).items().stream(),
                        Optional.ofNullable(filters.account()).flatMap(accounts::find).stream())
                .distinct()
                .toList();
        pages.show(
                "payments",
                Map.of(
                        "filters",
                        filters,
                        "accounts",
                        offered,
                        "first",
                        after == null,
                        "found",
                        search.page(filters.criteria(), after, PAGE)),
                request,
                response);
    }

    @GetMapping("/payments.csv")
    void export(HttpServletRequest request, HttpServletResponse response) throws IOException {
        SearchCriteria criteria = Filters.of(new Form(request)).criteria();
        if (!exports.tryAcquire()) {
            throw Problem.of(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "overloaded",
                    "Other exports are running. Try again when one has ended.");
        }
        try {
            controls.noteExport(request);
            response.setContentType("text/csv;charset=utf-8");
            response.setHeader("Content-Disposition", "attachment; filename=\"payments.csv\"");
            // Not closed if it fails, which would end the response as if it were whole.
            Writer out = new BufferedWriter(new OutputStreamWriter(response.getOutputStream(), UTF_8));
            write(out, Csv.HEAD);
            search.forEach(criteria, payment -> write(out, Csv.line(payment)));
            out.flush();
        } finally {
            exports.release();
        }
    }

    private static void write(Writer out, String text) {
        try {
            out.write(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
