package dev.payonce.api.gateway;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Fields;
import dev.payonce.api.http.Json;
import dev.payonce.api.operations.Controls;
import dev.payonce.outbox.Pace;
import dev.payonce.outbox.service.Freeze;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The gateway's state, rate and pause switch, for operators. */
@RestController
@RequestMapping("/admin/v1/gateway")
record GatewayController(Pace pace, Freeze freeze, Controls controls) {
    @GetMapping
    void show(HttpServletResponse response) throws IOException {
        Json.send(response, OK, GatewayView.of(pace.state(), freeze));
    }

    @PatchMapping
    void setRate(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Fields fields = Json.read(request);
        fields.require("rate");
        Integer rate = fields.integer("rate", 0, Pace.MAX_RATE, "requests a second (0 for no limit)");
        fields.check();
        controls.setRate(request, requireNonNull(rate));
        show(response);
    }

    @PostMapping("/{action:pause|resume}")
    void pauseOrResume(@PathVariable String action, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Fields fields = Json.readIfAny(request);
        boolean bulkOnly = "bulk".equals(fields.word("priority", "all", "bulk"));
        String reason = fields.text("reason", Controls.MAX_REASON);
        fields.check();
        if (action.equals("pause")) {
            controls.pause(request, bulkOnly, reason);
        } else {
            controls.resume(request, bulkOnly, reason);
        }
        show(response);
    }
}
