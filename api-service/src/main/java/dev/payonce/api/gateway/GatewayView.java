package dev.payonce.api.gateway;

import dev.payonce.outbox.Pace;
import dev.payonce.outbox.service.Freeze;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The gateway as an operator sees it. */
public record GatewayView(
        String state,
        boolean paused,
        @Nullable String pausedPriority,
        @Nullable String reason,
        int rate,
        @Nullable Long currentRate,
        long backlog,
        long scheduled,
        @Nullable Instant oldestDueAt,
        @Nullable String lastError) {
    public static GatewayView of(Pace.State lane, Freeze freeze) {
        boolean allPaused = lane.paused() || freeze.on();
        Long currentRate = lane.currentRate() == null ? null : Math.round(lane.currentRate());
        boolean slowed = currentRate != null && currentRate != lane.rate();
        return new GatewayView(
                allPaused ? "paused" : lane.down() ? "down" : slowed ? "slowed" : "running",
                allPaused || lane.bulkPaused(),
                allPaused ? "all" : lane.bulkPaused() ? "bulk" : null,
                freeze.on() ? "PAYONCE_GATEWAY_PAUSED is set." : lane.pauseReason(),
                lane.rate(),
                currentRate,
                lane.backlog(),
                lane.scheduled(),
                lane.oldestDueAt(),
                lane.lastError());
    }
}
