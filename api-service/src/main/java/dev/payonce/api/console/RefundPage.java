package dev.payonce.api.console;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.api.admin.OperatorActions;
import dev.payonce.api.http.Form;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Problems;
import dev.payonce.api.http.Reply;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.money.AmountParser;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Role;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Refusal;
import dev.payonce.core.refunds.GatewayReason;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.refunds.RefundId;
import dev.payonce.core.refunds.RefundIntake;
import dev.payonce.core.refunds.RefundRequest;
import dev.payonce.core.refunds.Refunds;
import dev.payonce.core.search.OwnedPayment;
import dev.payonce.core.search.SearchCriteria;
import dev.payonce.platform.telemetry.Traces;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/**
 * A refund by an operator, who enters an amount and then confirms it. The confirmation's address has the amount and the
 * idempotency key, so it stands for one refund however often it is loaded or confirmed.
 */
@Controller
@RequestMapping("/console/payments/{id}")
record RefundPage(Accounts accounts, RefundIntake intake, Refunds refunds, OperatorActions actions) {
    /** @param amount in minor units */
    record Draft(String key, long amount) {
        static Draft of(Form form) {
            String key = requireNonNullElse(form.raw("key"), "");
            String amount = requireNonNullElse(form.raw("minor_units"), "");
            if (!key.matches("console-[0-9a-f-]{36}") || !amount.matches("[1-9]\\d{0,11}")) {
                throw Problems.notFound("refund to confirm");
            }
            return new Draft(key, Long.parseLong(amount));
        }
    }

    @PostMapping("/refund")
    @NeedsRole(Role.SUPPORT)
    Reply review(OwnedPayment owned, Form form) {
        long amount = intake.check(owned.payment(), amount(form, owned.payment()));
        String confirmation = PaymentPage.path(owned.payment().id()) + "/refund"
                + Formats.query("minor_units", amount, "key", "console-" + UUID.randomUUID());
        return (_, response) -> ConsoleSecurity.redirect(response, confirmation);
    }

    @GetMapping("/refund")
    @NeedsRole(Role.SUPPORT)
    HtmlPage confirmation(OwnedPayment owned, Form form) {
        Draft draft = Draft.of(form);
        Caller account = account(owned);
        Optional<Refund> made = refunds.find(account, RefundId.of(account, draft.key()));
        return new HtmlPage("refund", Map.of("owned", owned, "draft", draft, "made", made));
    }

    @PostMapping("/refunds")
    @NeedsRole(Role.SUPPORT)
    Reply refund(Actor actor, OwnedPayment owned, Form form) {
        Draft draft = Draft.of(form);
        var request = new RefundRequest(
                account(owned), owned.payment(), draft.key(), draft.amount(), reason(form), Traces.current());
        boolean repeated;
        try {
            repeated = actions.refund(actor, request).replayed();
        } catch (Refusal refusal) {
            // It has been confirmed before, with another reason.
            if (refusal.kind() != Refusal.Kind.KEY_REUSED) {
                throw refusal;
            }
            repeated = true;
        }
        return (repeated ? FlashMessage.REFUND_REPEATED : FlashMessage.REFUND_ACCEPTED)
                .at(PaymentPage.path(owned.payment().id()));
    }

    /** Null for all that is left. */
    private static @Nullable Long amount(Form form, Payment payment) {
        String text = form.text("amount", AmountParser.MAX_CHARACTERS);
        if (text == null) {
            return null;
        }
        return switch (AmountParser.parse(text, payment.request().money().currency())) {
            case AmountParser.Parsed parsed -> parsed.money().amount();
            case AmountParser.Refused refused -> throw Form.invalid("amount", refused.rule());
        };
    }

    private static @Nullable String reason(Form form) {
        String reason = form.text("reason", RefundRequest.MAX_REASON);
        if (blocksCard(reason) && form.raw("block") == null) {
            throw Form.invalid(
                    "reason",
                    "has the gateway block this card and its email address for all later payments. Agree to that below, "
                            + "or give another reason");
        }
        return reason;
    }

    /** Whether the form must offer to block the card. */
    static boolean blocksCard(FormView form) {
        return blocksCard(SearchCriteria.trim(requireNonNullElse(form.value("reason", null), "")));
    }

    private static boolean blocksCard(@Nullable String reason) {
        return GatewayReason.of(reason).equals(Optional.of(GatewayReason.FRAUDULENT));
    }

    private Caller account(OwnedPayment owned) {
        return Caller.withoutKey(accounts.find(owned.accountId()).orElseThrow());
    }
}
