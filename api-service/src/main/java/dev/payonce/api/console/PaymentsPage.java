package dev.payonce.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.api.admin.OperatorActions;
import dev.payonce.api.http.Admission;
import dev.payonce.api.http.Form;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Reply;
import dev.payonce.core.Ids;
import dev.payonce.core.ListPosition;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.Accounts.Account;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Role;
import dev.payonce.core.search.PaymentSearch;
import dev.payonce.outbox.LaneStatus;
import dev.payonce.platform.db.Database;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ContentDisposition;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** The search for payments, and its export. */
@Controller
record PaymentsPage(
        Database database,
        PaymentSearch search,
        Accounts accounts,
        LaneStatus laneStatus,
        OperatorActions actions,
        Admission admission) {
    static final String PATH = "/console/payments";

    private static final int PAGE_SIZE = 50;
    private static final int MAX_ACCOUNTS_OFFERED = 200;

    /** @param found null if the search was refused */
    record Model(
            Instant now,
            SearchForm filters,
            ResultPage<Account> accounts,
            Delays delays,
            boolean first,
            PaymentSearch.@Nullable Results found) {}

    @GetMapping(PATH)
    @NeedsRole(Role.VIEWER)
    Reply list(Form form, Query query) {
        try {
            SearchForm filters = SearchForm.of(form, accounts);
            ListPosition after = query.position();
            var found = search.browse(filters.criteria(), after, PAGE_SIZE);
            return new HtmlPage("payments", values(form, filters, after == null, found));
        } catch (Problem problem) {
            return refusal(form, problem);
        }
    }

    @GetMapping(PATH + ".csv")
    @NeedsRole(Role.FINANCE)
    Reply export(Actor actor, Form form) {
        try {
            SearchForm filters = SearchForm.of(form, accounts);
            admission.admitExport();
            // The audit log cannot be erased, so it gets a search text only if that is a payment's id or label.
            boolean textIsLabel = filters.q() != null
                    && !search.browse(filters.criteria(), null, 1).items().isEmpty();
            actions.recordExport(
                    actor,
                    (textIsLabel ? filters : filters.withoutText()).query(null).replaceFirst("^\\?", ""));
            return csv(filters);
        } catch (Problem problem) {
            return refusal(form, problem);
        }
    }

    private Reply csv(SearchForm filters) {
        var attachment = ContentDisposition.attachment().filename(filters.fileName(), UTF_8);
        return (_, response) -> {
            response.setContentType("text/csv;charset=utf-8");
            response.setHeader("Content-Disposition", attachment.build().toString());
            // It is not closed after a failure, because that would end the response as if it were complete.
            Writer out = new BufferedWriter(new OutputStreamWriter(response.getOutputStream(), UTF_8));
            write(out, Csv.HEADER);
            search.forEach(filters.criteria(), payment -> write(out, Csv.line(payment)));
            out.flush();
        };
    }

    private Reply refusal(Form form, Problem problem) {
        Map<String, Object> values = values(form, SearchForm.EMPTY, true, null);
        return (request, response) -> {
            RefusedForm.keep(PATH, problem, request, response);
            String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
            new HtmlPage("payments", values, PATH + query).send(request, response);
        };
    }

    private Map<String, Object> values(
            Form form, SearchForm filters, boolean first, PaymentSearch.@Nullable Results found) {
        ResultPage<Account> listed = accounts.list(0, MAX_ACCOUNTS_OFFERED);
        Stream<Account> chosen = Stream.ofNullable(form.raw("account"))
                .filter(id -> Ids.parse("acct_", id).isPresent())
                .flatMap(id -> accounts.find(id).stream());
        List<Account> offered =
                Stream.concat(listed.items().stream(), chosen).distinct().toList();
        Delays delays = new Delays(laneStatus.delays());
        return Map.of(
                "model",
                new Model(database.now(), filters, new ResultPage<>(offered, listed.more()), delays, first, found));
    }

    private static void write(Writer out, String text) {
        try {
            out.write(text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
