package dev.payonce.core.search;

import dev.payonce.core.Ids;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.PaymentFilter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which payments are wanted. Null leaves a field open.
 *
 * @param text anything that names a payment or a group of them
 */
public record SearchCriteria(
        PaymentFilter filter,
        @Nullable String text,
        @Nullable String accountId,
        @Nullable String apiKeyId) {
    /** What comes along when an id is copied from a mail or a chat: spaces, also unbreakable and invisible ones. */
    private static final Pattern STRAY = Pattern.compile("^[\\s\\p{Z}\\p{Cf}]+|[\\s\\p{Z}\\p{Cf}]+$");

    public static SearchCriteria of(Caller caller, PaymentFilter filter) {
        return new SearchCriteria(filter, null, caller.accountId(), null);
    }

    public static String trim(String text) {
        return STRAY.matcher(text).replaceAll("");
    }

    /** The text as it was typed too, because a client may have stored its spaces. */
    List<String> spellings() {
        return text == null ? List.of() : Stream.of(trim(text), text).distinct().toList();
    }

    /** Whatever may name a single payment. */
    List<String> uniqueNames() {
        String unique = filter.idempotencyKey() == null ? filter.gatewayReference() : filter.idempotencyKey();
        return unique == null ? spellings() : List.of(unique);
    }

    /** Text that is the id of an account or of a key is that filter. */
    SearchCriteria narrowed() {
        String id = text == null ? "" : trim(text);
        if (accountId == null && Ids.parse("acct_", id).isPresent()) {
            return new SearchCriteria(filter, null, id, apiKeyId);
        }
        return apiKeyId == null && Ids.parse("key_", id).isPresent()
                ? new SearchCriteria(filter, null, accountId, id)
                : this;
    }

    SearchCriteria within(String account) {
        return new SearchCriteria(filter, text, account, apiKeyId);
    }
}
