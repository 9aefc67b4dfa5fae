package dev.payonce.core.accounts;

/** The account and the API key behind a request. */
public record Caller(int accountSeq, String accountId, int keySeq) {
    private static final int NO_KEY = 0;

    /** For an operator who acts on the account's behalf. */
    public static Caller withoutKey(Accounts.Account account) {
        return new Caller(account.seq(), account.id(), NO_KEY);
    }

    public boolean hasKey() {
        return keySeq != NO_KEY;
    }
}
