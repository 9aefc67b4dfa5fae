package dev.payonce.core.search;

import dev.payonce.core.payments.Payment;

/** A payment with the account and the key that made it. */
public record OwnedPayment(Payment payment, String accountId, String accountName, String apiKeyId) {}
