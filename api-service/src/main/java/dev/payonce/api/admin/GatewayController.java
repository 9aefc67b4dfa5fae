package dev.payonce.api.admin;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.api.http.Body;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Role;
import dev.payonce.core.requests.Fields;
import dev.payonce.outbox.LaneStatus;
import dev.payonce.outbox.LaneSwitches;
import dev.payonce.outbox.Pause;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** The gateway's state, rate and pause switch, for operators. */
@Controller
@RequestMapping("/admin/v1/gateway")
record GatewayController(LaneStatus laneStatus, OperatorActions actions) {
    @GetMapping
    @NeedsRole(Role.VIEWER)
    GatewayView show() {
        return GatewayView.of(laneStatus.read());
    }

    @PatchMapping
    @NeedsRole(Role.ADMIN)
    GatewayView setRate(Actor actor, Body body) throws IOException {
        Fields fields = body.fields();
        fields.require("rate");
        Integer rate = fields.integer("rate", 0, LaneSwitches.MAX_RATE, "requests a second (0 for no limit)");
        fields.check();
        actions.setRate(actor, requireNonNull(rate));
        return show();
    }

    @PostMapping("/pause")
    @NeedsRole(Role.ADMIN)
    GatewayView pause(Actor actor, Body body) throws IOException {
        PauseBody given = PauseBody.of(body);
        actions.pause(actor, requireNonNullElse(given.pause(), Pause.ALL), given.reason());
        return show();
    }

    @PostMapping("/resume")
    @NeedsRole(Role.ADMIN)
    GatewayView resume(Actor actor, Body body) throws IOException {
        PauseBody given = PauseBody.of(body);
        actions.resume(actor, given.pause(), given.reason());
        return show();
    }

    @PostMapping("/accept-key")
    @NeedsRole(Role.ADMIN)
    GatewayView acceptKey(Actor actor) {
        actions.acceptKey(actor);
        return show();
    }

    private record PauseBody(
            @Nullable Pause pause, @Nullable String reason) {
        static PauseBody of(Body body) throws IOException {
            Fields fields = body.fieldsIfAny();
            String priority = fields.oneOf("priority", "all", "bulk");
            String reason = fields.text("reason", OperatorActions.MAX_REASON);
            fields.check();
            return new PauseBody(priority == null ? null : Pause.of(priority), reason);
        }
    }
}
