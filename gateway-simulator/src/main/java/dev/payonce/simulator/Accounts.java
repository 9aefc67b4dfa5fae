package dev.payonce.simulator;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The Stripe accounts, each with its own ledger. The default account has no name. */
final class Accounts {
    private static final Pattern NAMED_KEY = Pattern.compile("Bearer [sr]k_test_acct_([A-Za-z0-9]{1,40})_.*");
    private static final int MAX_NAMED = 1000;

    private final Map<String, StripeAccount> named = new HashMap<>();
    private final Journal journal;
    private final Limits limits;
    private final Timer timer;
    private final StripeAccount unnamed;

    Accounts(Journal journal, Limits limits, Timer timer, Webhooks webhooks) throws IOException {
        this.journal = journal;
        this.limits = limits;
        this.timer = timer;
        unnamed = new StripeAccount(new Ledger(null, journal), limits, timer, webhooks::publish);
        journal.replay(change -> get(change.account()).ledger.apply(change));
    }

    void resume() {
        unnamed.resume();
        named.values().forEach(StripeAccount::resume);
    }

    @Nullable
    StripeAccount find(@Nullable String name) {
        return name == null ? unnamed : named.get(name);
    }

    /** Creates the account if this is the first time that it is named. */
    StripeAccount get(@Nullable String name) {
        if (name == null) {
            return unnamed;
        }
        if (named.size() == MAX_NAMED && !named.containsKey(name)) {
            throw ApiError.invalid("The simulator holds " + MAX_NAMED + " named accounts at most.")
                    .raise();
        }
        return named.computeIfAbsent(name, _ -> new StripeAccount(new Ledger(name, journal), limits, timer, _ -> {}));
    }

    /** The account that an {@code Authorization} header gives access to, if any. */
    @Nullable
    StripeAccount authenticate(String authorization) {
        if (!authorization.startsWith("Bearer sk_test_") && !authorization.startsWith("Bearer rk_test_")) {
            return null;
        }
        var key = NAMED_KEY.matcher(authorization);
        return get(key.matches() ? key.group(1) : null);
    }
}
