package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/** The test payment methods. */
enum TestCard {
    VISA("pm_card_visa"),
    MASTERCARD("pm_card_mastercard"),
    DECLINED("pm_card_visa_chargeDeclined"),
    INSUFFICIENT_FUNDS("pm_card_visa_chargeDeclinedInsufficientFunds"),
    CUSTOMER_FAIL("pm_card_chargeCustomerFail"),
    AUTHENTICATION_REQUIRED("pm_card_authenticationRequired"),
    PENDING_REFUND("pm_card_pendingRefund"),
    REFUND_FAIL("pm_card_refundFail"),
    SLOW("pm_payonce_slow"),
    UNKNOWN("pm_payonce_unknown");

    final String token;

    TestCard(String token) {
        this.token = token;
    }

    static TestCard of(String param, String token) {
        for (var card : values()) {
            if (card.token.equals(token)) {
                return card;
            }
        }
        throw ApiError.missing(param, token).raise();
    }

    /** Why the bank declines this card in an off-session payment, if it does. */
    @Nullable
    Decline decline() {
        return switch (this) {
            case DECLINED, CUSTOMER_FAIL -> Decline.GENERIC_DECLINE;
            case INSUFFICIENT_FUNDS -> Decline.INSUFFICIENT_FUNDS;
            case AUTHENTICATION_REQUIRED -> Decline.AUTHENTICATION_REQUIRED;
            case VISA, MASTERCARD, PENDING_REFUND, REFUND_FAIL, SLOW, UNKNOWN -> null;
        };
    }
}
