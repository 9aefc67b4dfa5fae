package dev.payonce.api.admin;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Fields;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Takes;
import dev.payonce.outbox.Pace;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The gateway's state, rate and pause switch, for operators. */
@RestController
@RequestMapping("/admin/v1/gateway")
record GatewayController(Pace pace, OperatorActions controls) {
    @GetMapping
    void show(HttpServletResponse response) throws IOException {
        Json.send(response, OK, GatewayView.of(pace.state()));
    }

    @PatchMapping
    @Takes(body = true)
    void setRate(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Fields fields = Json.read(request);
        fields.require("rate");
        Integer rate = fields.integer("rate", 0, Pace.MAX_RATE, "requests a second (0 for no limit)");
        fields.check();
        controls.setRate(request, requireNonNull(rate));
        show(response);
    }

    @PostMapping("/pause")
    @Takes(body = true)
    void pause(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Pause asked = Pause.of(request);
        controls.pause(request, asked.bulkOnly(), asked.reason());
        show(response);
    }

    @PostMapping("/resume")
    @Takes(body = true)
    void resume(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Pause asked = Pause.of(request);
        controls.resume(request, asked.bulkOnly(), asked.reason());
        show(response);
    }

    @PostMapping("/accept-key")
    void acceptKey(HttpServletRequest request, HttpServletResponse response) throws IOException {
        controls.acceptKey(request);
        show(response);
    }

    private record Pause(boolean bulkOnly, @Nullable String reason) {
        static Pause of(HttpServletRequest request) throws IOException {
            Fields fields = Json.readIfAny(request);
            boolean bulkOnly = "bulk".equals(fields.word("priority", "all", "bulk"));
            String reason = fields.text("reason", OperatorActions.MAX_REASON);
            fields.check();
            return new Pause(bulkOnly, reason);
        }
    }
}
