package dev.payonce.simulator;

import static dev.payonce.simulator.MethodType.BACS_DEBIT;
import static dev.payonce.simulator.MethodType.SEPA_DEBIT;
import static dev.payonce.simulator.MethodType.US_BANK_ACCOUNT;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The test payment methods, and what the bank does with each. The journal stores their names. */
enum TestToken {
    VISA("pm_card_visa"),
    MASTERCARD("pm_card_mastercard"),
    DECLINED("pm_card_visa_chargeDeclined", Authentication.NEVER, Decline.GENERIC_DECLINE),
    INSUFFICIENT_FUNDS(
            "pm_card_visa_chargeDeclinedInsufficientFunds", Authentication.NEVER, Decline.INSUFFICIENT_FUNDS),
    CUSTOMER_FAIL("pm_card_chargeCustomerFail", Authentication.NEVER, Decline.GENERIC_DECLINE),
    PENDING_REFUND("pm_card_pendingRefund"),
    REFUND_FAIL("pm_card_refundFail"),
    SLOW("pm_payonce_slow"),
    UNKNOWN("pm_payonce_unknown"),

    AUTHENTICATION_REQUIRED("pm_card_authenticationRequired", Authentication.ALWAYS, null),
    AUTHENTICATION_UNLESS_SET_UP("pm_card_authenticationRequiredOnSetup", Authentication.UNLESS_SET_UP, null),
    ALREADY_SET_UP("pm_card_authenticationRequiredSetupForOffSession", Authentication.ON_SESSION, null),
    AUTHENTICATION_THEN_INSUFFICIENT_FUNDS(
            "pm_card_authenticationRequiredChargeDeclinedInsufficientFunds",
            Authentication.UNLESS_SET_UP,
            Decline.INSUFFICIENT_FUNDS),
    THREE_D_SECURE("pm_card_threeDSecure2Required", Authentication.ALWAYS, null),
    THREE_D_SECURE_THEN_DECLINED(
            "pm_card_threeDSecureRequiredChargeDeclined", Authentication.ALWAYS, Decline.GENERIC_DECLINE),

    LINK("pm_payonce_link", MethodType.LINK, Settles.AT_ONCE, null),

    SEPA_SUCCESS("pm_sepaDebit_success_de", SEPA_DEBIT, Settles.SOON, null),
    SEPA_SUCCESS_DELAYED("pm_sepaDebit_successDelayed_de", SEPA_DEBIT, Settles.DELAYED, null),
    SEPA_FAILED("pm_sepaDebit_failed_de", SEPA_DEBIT, Settles.SOON, Decline.DEBIT_FAILED),
    SEPA_FAILED_DELAYED("pm_sepaDebit_failedDelayed_de", SEPA_DEBIT, Settles.DELAYED, Decline.DEBIT_FAILED),
    SEPA_INSUFFICIENT_FUNDS(
            "pm_sepaDebit_insufficientFunds_de", SEPA_DEBIT, Settles.SOON, Decline.DEBIT_INSUFFICIENT_FUNDS),
    SEPA_MANDATE_REVOKED("pm_sepaDebit_mandateRevoked_de", SEPA_DEBIT, Settles.SOON, Decline.DEBIT_NOT_AUTHORIZED),
    SEPA_WEEKLY_LIMIT("pm_sepaDebit_exceedsWeeklyVolumeLimit_de", SEPA_DEBIT, Settles.AT_ONCE, Decline.WEEKLY_LIMIT),
    SEPA_DISPUTED("pm_sepaDebit_disputed_de", SEPA_DEBIT, Settles.SOON, null),

    ACH_SUCCESS("pm_usBankAccount_success", US_BANK_ACCOUNT, Settles.SOON, null),
    ACH_PROCESSING("pm_usBankAccount_processing", US_BANK_ACCOUNT, Settles.NEVER, null),
    ACH_ACCOUNT_CLOSED("pm_usBankAccount_accountClosed", US_BANK_ACCOUNT, Settles.SOON, Decline.ACCOUNT_CLOSED),
    ACH_NO_ACCOUNT("pm_usBankAccount_noAccount", US_BANK_ACCOUNT, Settles.SOON, Decline.NO_ACCOUNT),
    ACH_INSUFFICIENT_FUNDS(
            "pm_usBankAccount_insufficientFunds", US_BANK_ACCOUNT, Settles.SOON, Decline.DEBIT_INSUFFICIENT_FUNDS),
    ACH_NOT_AUTHORIZED(
            "pm_usBankAccount_debitNotAuthorized", US_BANK_ACCOUNT, Settles.SOON, Decline.DEBIT_NOT_AUTHORIZED),
    ACH_DISPUTED("pm_usBankAccount_dispute", US_BANK_ACCOUNT, Settles.SOON, null),

    BACS_SUCCESS("pm_bacsDebit_success", BACS_DEBIT, Settles.SOON, null),
    BACS_SUCCESS_DELAYED("pm_bacsDebit_successDelayed", BACS_DEBIT, Settles.DELAYED, null),
    BACS_INSUFFICIENT_FUNDS(
            "pm_bacsDebit_insufficientFunds", BACS_DEBIT, Settles.SOON, Decline.DEBIT_INSUFFICIENT_FUNDS),
    BACS_INSUFFICIENT_FUNDS_DELAYED(
            "pm_bacsDebit_insufficientFundsDelayed", BACS_DEBIT, Settles.DELAYED, Decline.DEBIT_INSUFFICIENT_FUNDS),
    BACS_NOT_AUTHORIZED("pm_bacsDebit_debitNotAuthorized", BACS_DEBIT, Settles.SOON, Decline.DEBIT_NOT_AUTHORIZED),
    BACS_NOT_AUTHORIZED_DELAYED(
            "pm_bacsDebit_debitNotAuthorizedDelayed", BACS_DEBIT, Settles.DELAYED, Decline.DEBIT_NOT_AUTHORIZED),
    BACS_WEEKLY_LIMIT("pm_bacsDebit_exceedsWeeklyLimit", BACS_DEBIT, Settles.AT_ONCE, Decline.WEEKLY_LIMIT),
    BACS_DISPUTED("pm_bacsDebit_dispute", BACS_DEBIT, Settles.DELAYED, null);

    /** When the bank demands 3-D Secure. */
    private enum Authentication {
        NEVER,
        ON_SESSION,
        /** On session, and off session until the card is set up for that. */
        UNLESS_SET_UP,
        ALWAYS
    }

    /** When a payment gets its outcome. */
    enum Settles {
        AT_ONCE,
        SOON,
        DELAYED,
        NEVER;

        private static final long SOON_MILLIS = 2000;
        private static final long DELAYED_MILLIS = 180_000;

        /** In epoch milliseconds; 0 for never. */
        long dueAt(long now) {
            return switch (this) {
                case AT_ONCE -> now;
                case SOON -> now + SOON_MILLIS;
                case DELAYED -> now + DELAYED_MILLIS;
                case NEVER -> 0;
            };
        }
    }

    private static final TestToken[] ALL = values();
    /** Stripe has each SEPA token for many countries, and they all behave as Germany's does. */
    private static final Pattern SEPA_COUNTRY =
            Pattern.compile("_(at|be|ch|ee|es|fi|fr|gb|gi|hr|ie|li|lt|lu|nl|no|pt|se)$");

    final String id;
    final MethodType type;
    final Settles settles;
    /** Why the bank refuses the payment, even an authenticated one. */
    final @Nullable Decline decline;

    private final Authentication authentication;

    TestToken(String id) {
        this(id, Authentication.NEVER, null);
    }

    TestToken(String id, Authentication authentication, @Nullable Decline decline) {
        this(id, MethodType.CARD, authentication, Settles.AT_ONCE, decline);
    }

    TestToken(String id, MethodType type, Settles settles, @Nullable Decline decline) {
        this(id, type, Authentication.NEVER, settles, decline);
    }

    TestToken(String id, MethodType type, Authentication authentication, Settles settles, @Nullable Decline decline) {
        this.id = id;
        this.type = type;
        this.authentication = authentication;
        this.settles = settles;
        this.decline = decline;
    }

    static TestToken of(String param, String id) {
        var wanted = id.startsWith("pm_sepaDebit_") ? SEPA_COUNTRY.matcher(id).replaceFirst("_de") : id;
        for (var token : ALL) {
            if (token.id.equals(wanted)) {
                return token;
            }
        }
        throw ApiError.missing(param, id).raise();
    }

    boolean needsAuthenticationOnSession() {
        return authentication != Authentication.NEVER;
    }

    boolean needsAuthenticationOffSession(boolean setUp) {
        return authentication == Authentication.ALWAYS || (authentication == Authentication.UNLESS_SET_UP && !setUp);
    }

    boolean disputedOnSuccess() {
        return this == SEPA_DISPUTED || this == ACH_DISPUTED || this == BACS_DISPUTED;
    }
}
