package dev.payonce.api.console;

import dev.payonce.api.admin.OperatorActions;
import dev.payonce.api.http.Form;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Reply;
import dev.payonce.core.operations.Attention;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Role;
import dev.payonce.core.restores.Restores;
import dev.payonce.outbox.Delay;
import dev.payonce.platform.db.Database;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** The page of what needs an operator's attention, and the actions that it offers. */
@Controller
@RequestMapping("/console")
record AttentionPage(Database database, Attention attention, Restores restores, OperatorActions actions) {
    private static final String PATH = "/console/attention";

    /** Whether the items can share one line of advice. Findings never do, since their advice depends on their kind. */
    static boolean shareAdvice(List<Attention.Item> items) {
        return items.getFirst().finding() == null
                && items.stream().map(Attention.Item::advice).distinct().count() == 1;
    }

    static String heading(String kind) {
        return switch (kind) {
            case "restore" -> "The database has lost commits";
            case "gateway" -> "Work does not reach the gateway";
            case "unknown" -> "Outcome unknown";
            case "failing" -> "Work that keeps failing";
            case "finding" -> "Reconciliation findings";
            default -> "Failing webhook endpoints";
        };
    }

    static String gatewayProblem(String id) {
        return switch (id) {
            case "events" -> "The key lacks a permission";
            case "tag" -> "The workers lack a permission";
            default -> Delays.title(Delay.Cause.valueOf(id.toUpperCase(Locale.ROOT)));
        };
    }

    @GetMapping("/attention")
    @NeedsRole(Role.VIEWER)
    HtmlPage show() {
        Attention.Report report = attention.report();
        List<Restores.View> unreleased = report.of("restore").stream()
                .flatMap(item -> restores.find(item.id()).stream())
                .toList();
        return new HtmlPage("attention", Map.of("report", report, "restores", unreleased, "now", database.now()));
    }

    @PostMapping("/findings/{id}/resolve")
    @NeedsRole(Role.FINANCE)
    Reply resolve(Actor actor, @PathVariable String id, Form form) {
        boolean wasOpen = actions.resolveFinding(actor, id, form.text("note", OperatorActions.MAX_REASON));
        return (wasOpen ? FlashMessage.RESOLVED : FlashMessage.NOT_OPEN).at(PATH);
    }

    @PostMapping("/restores/{id}/release")
    @NeedsRole(Role.ADMIN)
    Reply release(Actor actor, @PathVariable String id) {
        actions.release(actor, id);
        return FlashMessage.RELEASED.at(PATH);
    }

    @PostMapping("/gateway/accept-key")
    @NeedsRole(Role.ADMIN)
    Reply acceptKey(Actor actor) {
        actions.acceptKey(actor);
        return FlashMessage.KEY_ACCEPTED.at(PATH);
    }

    @PostMapping("/refunds/{id}/resend")
    @NeedsRole(Role.ADMIN)
    Reply resend(Actor actor, @PathVariable String id) {
        return FlashMessage.RESENT.at(PaymentPage.path(actions.resend(actor, id).paymentId()));
    }
}
