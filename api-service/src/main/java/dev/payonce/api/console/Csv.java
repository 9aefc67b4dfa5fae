package dev.payonce.api.console;

import static java.util.stream.Collectors.joining;

import dev.payonce.core.payments.Payment;
import dev.payonce.core.search.OwnedPayment;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Payments as RFC 4180 has it, for a spreadsheet. */
final class Csv {
    /**
     * What a spreadsheet would run as a formula, or turn into a number, a date or a truth value. An apostrophe is among
     * them so that a script can undo the marking: it removes the first one, if there is any.
     */
    private static final Pattern NOT_TAKEN_AS_TEXT = Pattern.compile(
            "[\\s\\p{Z}\\p{Cf}]*+(?:[-=+@'＝＋－＠].*|[\\p{Sc}(.,]*+\\d[\\d\\s.,:/%)eE+-]*+|(?i:true|false)\\s*)|[\\t\\r\\n].*",
            Pattern.DOTALL);

    private record Column(String name, Function<OwnedPayment, String> cell) {}

    private static final List<Column> COLUMNS = List.of(
            ours("id", Payment::id),
            ours("created_at_utc", payment -> Formats.time(payment.createdAt())),
            ours("status", Payment::status),
            amount("amount", payment -> payment.request().money().amount()),
            ours("currency", payment -> payment.request().money().currency()),
            amount("amount_captured", payment -> payment.balance().captured()),
            amount("amount_refunded", payment -> payment.balance().refunded()),
            ours("disputed", payment -> payment.balance().disputed()),
            ours("succeeded_at_utc", payment -> Formats.time(payment.succeededAt())),
            theirs(
                    "failure_code",
                    payment ->
                            payment.failure() == null ? null : payment.failure().code()),
            theirs(
                    "decline_code",
                    payment ->
                            payment.failure() == null ? null : payment.failure().declineCode()),
            theirs("customer", payment -> payment.request().customer()),
            theirs("reference", payment -> payment.request().labels().reference()),
            theirs("description", payment -> payment.request().labels().description()),
            theirs("batch", payment -> payment.request().labels().batch()),
            theirs("unique_key", payment -> payment.request().labels().uniqueKey()),
            theirs("idempotency_key", Payment::idempotencyKey),
            theirs("gateway_reference", Payment::gatewayReference),
            new Column("account_id", OwnedPayment::accountId),
            new Column("account_name", owned -> text(owned.accountName())),
            new Column("api_key_id", OwnedPayment::apiKeyId));

    /** Without the byte order mark, Excel reads the file in the local code page. */
    static final String HEAD = COLUMNS.stream().map(Column::name).collect(joining(",", "\uFEFF", "\r\n"));

    private Csv() {}

    static String line(OwnedPayment payment) {
        return COLUMNS.stream().map(column -> column.cell().apply(payment)).collect(joining(",", "", "\r\n"));
    }

    static String text(@Nullable String text) {
        if (text == null) {
            return "";
        }
        return (NOT_TAKEN_AS_TEXT.matcher(text).matches() ? "\"'" : "\"") + text.replace("\"", "\"\"") + "\"";
    }

    private static Column ours(String name, Function<Payment, Object> value) {
        return new Column(name, owned -> value.apply(owned.payment()).toString());
    }

    private static Column amount(String name, ToLongFunction<Payment> minorUnits) {
        return ours(
                name,
                payment -> Formats.decimal(
                        minorUnits.applyAsLong(payment),
                        payment.request().money().currency()));
    }

    private static Column theirs(String name, Function<Payment, @Nullable String> value) {
        return new Column(name, owned -> text(value.apply(owned.payment())));
    }
}
