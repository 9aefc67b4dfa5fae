package dev.payonce.api.console;

import static java.util.stream.Collectors.joining;

import dev.payonce.core.money.AmountFormat;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.search.OwnedPayment;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Payments in the format of RFC 4180, for a spreadsheet. */
final class Csv {
    /**
     * What a spreadsheet would run as a formula, or turn into a number, a date or a truth value. Such text gets a leading
     * apostrophe. So does text that starts with one, so that a script can always remove the first.
     */
    private static final Pattern NOT_TAKEN_AS_TEXT = Pattern.compile(
            "[\\s\\p{Z}\\p{Cf}]*+(?:[-=+@'＝＋－＠].*|[\\p{Sc}(.,]*+\\d[\\d\\s.,:/%)eE+-]*+|(?i:true|false)\\s*)|[\\t\\r\\n].*",
            Pattern.DOTALL);

    private record Column(String name, Function<OwnedPayment, String> cell) {}

    private static final List<Column> COLUMNS = List.of(
            plain("id", Payment::id),
            plain("created_at_utc", payment -> Formats.time(payment.createdAt())),
            plain("status", Payment::status),
            amount("amount", payment -> payment.request().money().amount()),
            plain("currency", payment -> payment.request().money().currency()),
            amount("amount_captured", payment -> payment.balance().captured()),
            amount("amount_refunded", payment -> payment.balance().refunded()),
            plain("disputed", payment -> payment.balance().disputed()),
            plain("succeeded_at_utc", payment -> Formats.time(payment.succeededAt())),
            failure("failure_code", Failure::code),
            failure("decline_code", Failure::declineCode),
            quoted("customer", payment -> payment.request().customer()),
            quoted("reference", payment -> payment.request().labels().reference()),
            quoted("description", payment -> payment.request().labels().description()),
            quoted("batch", payment -> payment.request().labels().batch()),
            quoted("unique_key", payment -> payment.request().labels().uniqueKey()),
            quoted("idempotency_key", Payment::idempotencyKey),
            quoted("gateway_reference", Payment::gatewayReference),
            new Column("account_id", OwnedPayment::accountId),
            new Column("account_name", owned -> text(owned.accountName())),
            new Column("api_key_id", OwnedPayment::apiKeyId),
            amount("amount_being_refunded", payment -> payment.balance().beingRefunded()),
            amount("amount_refundable", payment -> payment.balance().refundable()));

    /** Without the byte order mark, Excel reads the file in the local code page. */
    static final String HEADER = COLUMNS.stream().map(Column::name).collect(joining(",", "\uFEFF", "\r\n"));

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

    private static Column plain(String name, Function<Payment, Object> value) {
        return new Column(name, owned -> value.apply(owned.payment()).toString());
    }

    private static Column amount(String name, ToLongFunction<Payment> minorUnits) {
        return plain(
                name,
                payment -> AmountFormat.majorUnits(
                        minorUnits.applyAsLong(payment),
                        payment.request().money().currency()));
    }

    private static Column failure(String name, Function<Failure, @Nullable String> part) {
        return quoted(name, payment -> payment.failure() == null ? null : part.apply(payment.failure()));
    }

    private static Column quoted(String name, Function<Payment, @Nullable String> value) {
        return new Column(name, owned -> text(value.apply(owned.payment())));
    }
}
