package dev.payonce.api.console;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.payonce.api.http.Form;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.PaymentLists;
import dev.payonce.core.ListPosition;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.Accounts.Account;
import dev.payonce.core.payments.PaymentFilter;
import dev.payonce.core.payments.Status;
import dev.payonce.core.search.SearchCriteria;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The form of the search for payments. Its range includes both days.
 *
 * @param bySuccess whether the days are those on which the payments succeeded, or else were accepted
 */
record SearchForm(
        @Nullable String q,
        @Nullable Status status,
        @Nullable Account account,
        boolean bySuccess,
        @Nullable LocalDate from,
        @Nullable LocalDate to) {
    static final SearchForm EMPTY = new SearchForm(null, null, null, false, null, null);

    private static final int MAX_TEXT = 500;
    private static final int MAX_IN_FILE_NAME = 40;
    private static final DateTimeFormatter DAY =
            DateTimeFormatter.ofPattern("uuuu-M-d", Locale.ROOT).withResolverStyle(ResolverStyle.STRICT);

    SearchForm {
        if (from != null && to != null && to.isBefore(from)) {
            throw Form.invalid("to", "must not be before " + from);
        }
        if (bySuccess && status != null && status != Status.SUCCEEDED) {
            throw Form.invalid("status", "must be any or succeeded to go by the day of success");
        }
    }

    static SearchForm of(Form form, Accounts accounts) {
        String account = form.text("account", MAX_TEXT);
        String day = requireNonNullElse(form.text("day", MAX_TEXT), "accepted").toLowerCase(Locale.ROOT);
        if (!day.equals("accepted") && !day.equals("succeeded")) {
            throw Form.invalid("day", "must be accepted or succeeded");
        }
        return new SearchForm(
                form.untrimmed("q", MAX_TEXT),
                PaymentLists.status(form.text("status", MAX_TEXT)),
                account == null
                        ? null
                        : accounts.find(account).orElseThrow(() -> Form.invalid("account", "must be an account's id")),
                day.equals("succeeded"),
                day(form, "from"),
                day(form, "to"));
    }

    SearchCriteria criteria() {
        Instant start = from == null ? null : from.atStartOfDay().toInstant(ZoneOffset.UTC);
        Instant end = to == null ? null : to.plusDays(1).atStartOfDay().toInstant(ZoneOffset.UTC);
        PaymentFilter filter = bySuccess
                ? PaymentFilter.succeeded(requireNonNullElse(start, Instant.EPOCH), end)
                : PaymentFilter.accepted(status, start, end);
        return new SearchCriteria(filter, q, accountId(), null);
    }

    SearchForm withoutText() {
        return new SearchForm(null, status, account, bySuccess, from, to);
    }

    @Nullable
    String accountId() {
        return account == null ? null : account.id();
    }

    /** The query string of this search, for the page after the position. */
    String query(@Nullable ListPosition after) {
        String day = bySuccess ? "succeeded" : null;
        String cursor = after == null ? null : Page.cursor(after);
        return Formats.query(
                "q", q, "status", status, "account", accountId(), "day", day, "from", from, "to", to, "cursor", cursor);
    }

    /** Such as {@code payments_Shop_failed_accepted-2027-01-31.csv}. */
    String fileName() {
        String name = account == null ? null : account.name();
        String parts = Stream.of(name, q, bySuccess ? null : status, days())
                .flatMap(Stream::ofNullable)
                .map(part -> inFileName(part.toString()))
                .collect(joining("_"));
        return "payments_" + (equals(EMPTY) ? "all" : parts) + ".csv";
    }

    private @Nullable String days() {
        String event = bySuccess ? "succeeded" : "accepted";
        if (from == null) {
            return to != null ? event + " until " + to : bySuccess ? event : null;
        }
        return event + " " + (to == null ? "from " + from : from.equals(to) ? from : from + " to " + to);
    }

    private static String inFileName(String text) {
        String plain = text.replaceAll("[^\\p{L}\\p{N}_]+", "-").replaceAll("^-|-$", "");
        int length = Math.min(MAX_IN_FILE_NAME, plain.codePointCount(0, plain.length()));
        return plain.substring(0, plain.offsetByCodePoints(0, length));
    }

    /** The year comes first, since 1/2/2027 is two different days. */
    private static @Nullable LocalDate day(Form form, String name) {
        String text = form.text(name, MAX_TEXT);
        if (text == null) {
            return null;
        }
        String dashed =
                text.replaceFirst("^(\\d{4})(\\d\\d)(\\d\\d)$", "$1-$2-$3").replaceAll("[./ ]", "-");
        try {
            return LocalDate.parse(dashed.matches("[12]\\d{3}-.*") ? dashed : "", DAY);
        } catch (DateTimeParseException e) {
            throw Form.invalid(name, "must be a day such as 2027-01-31");
        }
    }
}
