package dev.payonce.api.console;

import dev.payonce.api.http.Form;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.PaymentLists;
import dev.payonce.core.ListPosition;
import dev.payonce.core.payments.PaymentFilter;
import dev.payonce.core.payments.Status;
import dev.payonce.core.search.SearchCriteria;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import org.jspecify.annotations.Nullable;

/** The form of the search for payments. Its range includes both days. */
record SearchForm(
        @Nullable String q,
        @Nullable Status status,
        @Nullable String account,
        @Nullable LocalDate from,
        @Nullable LocalDate to) {
    private static final int MAX_TEXT = 500;

    static SearchForm of(Form form) {
        return new SearchForm(
                form.untrimmed("q", MAX_TEXT),
                PaymentLists.status(form.text("status", MAX_TEXT)),
                form.text("account", MAX_TEXT),
                day(form, "from"),
                day(form, "to"));
    }

    SearchCriteria criteria() {
        Instant start = from == null ? null : from.atStartOfDay().toInstant(ZoneOffset.UTC);
        Instant end = to == null ? null : to.plusDays(1).atStartOfDay().toInstant(ZoneOffset.UTC);
        return new SearchCriteria(
                new PaymentFilter(status, null, null, null, null, null, start, end, null, null), q, account, null);
    }

    boolean isEmpty() {
        return query(null).isEmpty();
    }

    /** The query string of this search, for the page after the position. */
    String query(@Nullable ListPosition after) {
        String cursor = after == null ? null : Page.cursor(after);
        return Formats.query("q", q, "status", status, "account", account, "from", from, "to", to, "cursor", cursor);
    }

    private static @Nullable LocalDate day(Form form, String name) {
        String text = form.text(name, MAX_TEXT);
        if (text == null) {
            return null;
        }
        try {
            return LocalDate.parse(text.matches("[12]\\d{3}-.*") ? text : "");
        } catch (DateTimeParseException e) {
            throw Form.invalid(name, "must be a day such as 2027-01-31");
        }
    }
}
