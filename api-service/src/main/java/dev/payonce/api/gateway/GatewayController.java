package dev.payonce.api.gateway;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Fields;
import dev.payonce.api.http.Json;
import dev.payonce.outbox.Pace;
import dev.payonce.outbox.service.Freeze;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The gateway's state, rate and pause switch, for operators. */
@RestController
@RequestMapping("/admin/v1/gateway")
record GatewayController(Pace pace, Freeze freeze) {
    private static final int MAX_REASON = 1000;

    record View(
            String state,
            boolean paused,
            @Nullable String pausedPriority,
            @Nullable String reason,
            int rate,
            @Nullable Long currentRate,
            long backlog,
            long scheduled,
            @Nullable Instant oldestDueAt,
            @Nullable String lastError) {}

    @GetMapping
    void show(HttpServletResponse response) throws IOException {
        Pace.State lane = pace.state();
        boolean allPaused = lane.paused() || freeze.on();
        Long currentRate = lane.currentRate() == null ? null : Math.round(lane.currentRate());
        boolean slowed = currentRate != null && currentRate != lane.rate();
        Json.send(
                response,
                OK,
                new View(
                        allPaused ? "paused" : lane.down() ? "down" : slowed ? "slowed" : "running",
                        allPaused || lane.bulkPaused(),
                        allPaused ? "all" : lane.bulkPaused() ? "bulk" : null,
                        freeze.on() ? "PAYONCE_GATEWAY_PAUSED is set." : lane.pauseReason(),
                        lane.rate(),
                        currentRate,
                        lane.backlog(),
                        lane.scheduled(),
                        lane.oldestDueAt(),
                        lane.lastError()));
    }

    @PatchMapping
    void setRate(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Fields fields = Json.read(request);
        fields.require("rate");
        Integer rate = fields.integer("rate", 0, Pace.MAX_RATE, "requests a second (0 for no limit)");
        fields.check();
        pace.setRate(requireNonNull(rate));
        show(response);
    }

    @PostMapping("/{action:pause|resume}")
    void pauseOrResume(@PathVariable String action, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Fields fields = Json.readIfAny(request);
        // Bulk payments never pass interactive ones, so to hold those is to hold all.
        boolean bulkOnly = "bulk".equals(fields.word("priority", "all", "interactive", "bulk"));
        String reason = fields.text("reason", MAX_REASON);
        fields.check();
        if (action.equals("pause")) {
            pace.pause(bulkOnly, reason);
        } else {
            pace.resume(bulkOnly);
        }
        show(response);
    }
}
