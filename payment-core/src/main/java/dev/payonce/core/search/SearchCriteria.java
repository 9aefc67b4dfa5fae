package dev.payonce.core.search;

import dev.payonce.core.Ids;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.PaymentFilter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which payments are wanted. A null field matches every payment.
 *
 * @param text an identifier of one payment, or a reference, customer or batch
 */
public record SearchCriteria(
        PaymentFilter filter,
        @Nullable String text,
        @Nullable String accountId,
        @Nullable String apiKeyId) {
    /** An id that is copied from a mail or a chat often has spaces around it, also non-breaking and invisible ones. */
    private static final Pattern OUTER_SPACE = Pattern.compile("^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$");

    public static SearchCriteria of(Caller caller, PaymentFilter filter) {
        return new SearchCriteria(filter, null, caller.accountId(), null);
    }

    public static String trim(String text) {
        return OUTER_SPACE.matcher(text).replaceAll("");
    }

    /** The text both trimmed and as it was typed, because a client may have stored it with its spaces. */
    List<String> spellings() {
        return text == null ? List.of() : Stream.of(trim(text), text).distinct().toList();
    }

    /** The texts that may identify a single payment. */
    List<String> identifiers() {
        String unique = filter.idempotencyKey() == null ? filter.gatewayReference() : filter.idempotencyKey();
        return unique == null ? spellings() : List.of(unique);
    }

    /** If the text is the id of an account or of an API key, moves it to that field. */
    SearchCriteria withTextAsFilter() {
        String id = text == null ? "" : trim(text);
        if (accountId == null && Ids.parse("acct_", id).isPresent()) {
            return new SearchCriteria(filter, null, id, apiKeyId);
        }
        return apiKeyId == null && Ids.parse("key_", id).isPresent()
                ? new SearchCriteria(filter, null, accountId, id)
                : this;
    }

    /** Whether it asks for nothing but a time of success, and perhaps an account. */
    boolean isOnlyBySuccess() {
        return text == null
                && apiKeyId == null
                && filter.succeededFrom() != null
                && filter.equals(PaymentFilter.succeeded(filter.succeededFrom(), filter.succeededTo()));
    }

    SearchCriteria within(String account) {
        return new SearchCriteria(filter, text, account, apiKeyId);
    }
}
