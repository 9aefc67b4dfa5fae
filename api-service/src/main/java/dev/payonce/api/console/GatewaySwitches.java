package dev.payonce.api.console;

import dev.payonce.api.admin.OperatorActions;
import dev.payonce.api.http.Form;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Problems;
import dev.payonce.api.http.Reply;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Role;
import dev.payonce.outbox.Delay;
import dev.payonce.outbox.LaneStatus;
import dev.payonce.outbox.LaneSwitches;
import dev.payonce.outbox.Pause;
import java.util.Optional;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** The overview's forms: the gateway's rate and its two pauses. */
@Controller
@RequestMapping("/console/gateway")
record GatewaySwitches(LaneStatus laneStatus, OperatorActions actions) {
    @PostMapping("/pause/{which:all|bulk}")
    @NeedsRole(Role.ADMIN)
    Reply pause(Actor actor, @PathVariable String which, Form form) {
        Pause pause = Pause.of(which);
        boolean began = actions.pause(actor, pause, form.text("reason", OperatorActions.MAX_REASON));
        FlashMessage paused = pause == Pause.ALL ? FlashMessage.PAUSED : FlashMessage.BULK_PAUSED;
        return (began ? paused : FlashMessage.PAUSED_ALREADY).at(ConsoleSecurity.HOME);
    }

    /** The form says since when the pause that it showed has been in force. */
    @PostMapping("/resume/{which:all|bulk}")
    @NeedsRole(Role.ADMIN)
    Reply resume(Actor actor, @PathVariable String which, Form form) {
        Pause pause = Pause.of(which);
        Optional<Delay> current = delays().of(pause);
        if (current.isPresent() && !current.get().since().toString().equals(form.raw("since"))) {
            throw Problems.of(
                    HttpStatus.CONFLICT, "That pause has ended, and another has begun. Read its reason first.");
        }
        if (actions.resume(actor, pause, null).isEmpty()) {
            return FlashMessage.NOT_PAUSED.at(ConsoleSecurity.HOME);
        }
        boolean otherHolds = delays().all().stream().anyMatch(Delays::isPause);
        FlashMessage partly = pause == Pause.ALL ? FlashMessage.RESUMED_BUT_BULK : FlashMessage.RESUMED_BUT_ALL;
        return (otherHolds ? partly : FlashMessage.RESUMED).at(ConsoleSecurity.HOME);
    }

    @PostMapping("/rate")
    @NeedsRole(Role.ADMIN)
    Reply setRate(Actor actor, Form form) {
        String rate = form.text("rate", OperatorActions.MAX_NAME);
        if (rate == null || !rate.matches("\\d{1,9}") || Integer.parseInt(rate) > LaneSwitches.MAX_RATE) {
            throw Form.invalid("rate", "must be a whole number from 0 to " + Formats.number(LaneSwitches.MAX_RATE));
        }
        actions.setRate(actor, Integer.parseInt(rate));
        return FlashMessage.RATE_SET.at(ConsoleSecurity.HOME);
    }

    private Delays delays() {
        return new Delays(laneStatus.delays());
    }
}
