package dev.payonce.api.console;

import dev.payonce.api.admin.OperatorActions;
import dev.payonce.core.operations.Attention;
import dev.payonce.core.restores.Restores;
import dev.payonce.platform.db.Database;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** What needs a person. */
@RestController
@RequestMapping("/console")
record AttentionPage(Pages pages, Database database, Attention attention, Restores restores, OperatorActions controls) {
    private static final String PATH = "/console/attention";

    /** Whether the items can share one line of advice. A finding's stands by it, since the next may differ. */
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
            case "key" -> "The key is another account's";
            case "events" -> "The key lacks a permission";
            case "tag" -> "The workers lack a permission";
            case "queue" -> "The queue cannot be reached";
            case "check" -> "The database has not been checked";
            case "stall" -> "The queue stands still";
            default -> "The gateway is down";
        };
    }

    @GetMapping("/attention")
    void show(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Attention.Report report = attention.report();
        List<Restores.View> losses = report.of("restore").stream()
                .flatMap(item -> restores.find(item.id()).stream())
                .toList();
        pages.show("attention", Map.of("report", report, "restores", losses, "now", database.now()), request, response);
    }

    @PostMapping("/findings/{id}/resolve")
    void resolve(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) {
        controls.resolveFinding(request, id, new Form(request).text("note", OperatorActions.MAX_REASON));
        Notice.RESOLVED.showAt(PATH, response);
    }

    @PostMapping("/restores/{id}/release")
    void release(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) {
        controls.release(request, id);
        Notice.RELEASED.showAt(PATH, response);
    }

    @PostMapping("/gateway/accept-key")
    void acceptKey(HttpServletRequest request, HttpServletResponse response) {
        controls.acceptKey(request);
        Notice.KEY_ACCEPTED.showAt(PATH, response);
    }

    @PostMapping("/refunds/{id}/resend")
    void resend(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) {
        Notice.RESENT.showAt(
                PaymentPage.path(controls.resend(request, id).paymentId().toString()), response);
    }
}
