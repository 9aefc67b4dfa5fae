package dev.payonce.core.accounts;

/** The account and the API key behind a request. */
public record Caller(int accountSeq, String accountId, int keySeq) {}
