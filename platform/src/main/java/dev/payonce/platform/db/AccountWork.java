package dev.payonce.platform.db;

import dev.payonce.platform.FairShare;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A request or an attempt that runs for one account. Its statements use that account's share of the connections. */
public final class AccountWork {
    private static final Duration WAIT_TO_BEGIN = Duration.ofSeconds(2);

    /** Work that has begun may have committed something, and should not be refused halfway. It also goes first. */
    private static final Duration WAIT_TO_CONTINUE = Duration.ofSeconds(30);

    private static final ScopedValue<AccountWork> CURRENT = ScopedValue.newInstance();

    private final int account;
    private boolean begun;

    private AccountWork(int account) {
        this.account = account;
    }

    /** What is run or called with the result runs for the account. */
    public static ScopedValue.Carrier of(int account) {
        return ScopedValue.where(CURRENT, new AccountWork(account));
    }

    /** Counts the current work as begun, because others are waiting for something that it holds. */
    public static void begin() {
        CURRENT.get().begun = true;
    }

    /** A statement that serves no single account, such as a group commit, goes straight to the pool. */
    static <T extends @Nullable Object> T withConnection(FairShare connections, Supplier<T> statement) {
        if (!CURRENT.isBound()) {
            return statement.get();
        }
        AccountWork work = CURRENT.get();
        boolean granted = work.begun
                ? connections.takeFirst(work.account, 1, WAIT_TO_CONTINUE)
                : connections.take(work.account, 1, WAIT_TO_BEGIN);
        if (!granted) {
            throw new OverloadedException("An account's statements are waiting for its share of the connections.");
        }
        work.begun = true;
        try {
            return statement.get();
        } finally {
            connections.giveBack(work.account, 1);
        }
    }
}
