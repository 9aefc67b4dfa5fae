package dev.payonce.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.api.admin.OperatorActions;
import dev.payonce.api.http.Admission;
import dev.payonce.api.http.Form;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Reply;
import dev.payonce.core.ListPosition;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.Accounts.Account;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Role;
import dev.payonce.core.search.PaymentSearch;
import dev.payonce.core.search.SearchCriteria;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** The search for payments, and its export. */
@Controller
record PaymentsPage(PaymentSearch search, Accounts accounts, OperatorActions actions, Admission admission) {
    private static final int PAGE_SIZE = 50;
    private static final int MAX_ACCOUNTS_OFFERED = 200;

    @GetMapping("/console/payments")
    @NeedsRole(Role.VIEWER)
    HtmlPage list(Form form, Query query) {
        SearchForm filters = SearchForm.of(form);
        ListPosition after = query.position();
        List<Account> offered = Stream.concat(
                        accounts.list(0, MAX_ACCOUNTS_OFFERED).items().stream(),
                        Optional.ofNullable(filters.account()).flatMap(accounts::find).stream())
                .distinct()
                .toList();
        PaymentSearch.Results found = search.page(filters.criteria(), after, PAGE_SIZE);
        return new HtmlPage(
                "payments", Map.of("filters", filters, "accounts", offered, "first", after == null, "found", found));
    }

    @GetMapping("/console/payments.csv")
    @NeedsRole(Role.FINANCE)
    Reply export(Actor actor, Form form) {
        SearchCriteria criteria = SearchForm.of(form).criteria();
        admission.admitExport();
        return (request, response) -> {
            actions.recordExport(actor, request.getQueryString());
            response.setContentType("text/csv;charset=utf-8");
            response.setHeader("Content-Disposition", "attachment; filename=\"payments.csv\"");
            // It is not closed after a failure, because that would end the response as if it were complete.
            Writer out = new BufferedWriter(new OutputStreamWriter(response.getOutputStream(), UTF_8));
            write(out, Csv.HEADER);
            search.forEach(criteria, payment -> write(out, Csv.line(payment)));
            out.flush();
        };
    }

    private static void write(Writer out, String text) {
        try {
            out.write(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
