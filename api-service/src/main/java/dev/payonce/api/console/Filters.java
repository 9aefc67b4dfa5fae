package dev.payonce.api.console;

import dev.payonce.api.client.PaymentQuery;
import dev.payonce.api.http.Page;
import dev.payonce.core.ListPosition;
import dev.payonce.core.payments.PaymentFilter;
import dev.payonce.core.payments.Status;
import dev.payonce.core.search.SearchCriteria;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The search form. Both days are included. */
record Filters(
        @Nullable String q,
        @Nullable Status status,
        @Nullable String account,
        @Nullable LocalDate from,
        @Nullable LocalDate to) {
    private static final int MAX_TEXT = 500;

    static Filters of(Form form) {
        return new Filters(
                form.typed("q", MAX_TEXT),
                PaymentQuery.status(form.text("status", MAX_TEXT)),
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

    /** The query string that asks for the same again. */
    String query(@Nullable ListPosition after) {
        return Formats.query(
                "q",
                q,
                "status",
                Objects.toString(status, null),
                "account",
                account,
                "from",
                Objects.toString(from, null),
                "to",
                Objects.toString(to, null),
                "cursor",
                after == null ? null : Page.cursor(Page.position(after.createdAt(), after.seq())));
    }

    private static @Nullable LocalDate day(Form form, String name) {
        String text = form.text(name, MAX_TEXT);
        if (text == null) {
            return null;
        }
        try {
            return LocalDate.parse(text.matches("[12]\\d{3}-.*") ? text : "");
        } catch (DateTimeParseException e) {
            throw Form.refusal(name, "must be a day such as 2027-01-31");
        }
    }
}
