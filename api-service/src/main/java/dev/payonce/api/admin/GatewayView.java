package dev.payonce.api.admin;

import dev.payonce.outbox.LaneStatus;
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
    public static GatewayView of(LaneStatus.State lane) {
        boolean allPaused = lane.paused();
        Long currentRate = lane.currentRate() == null ? null : Math.round(lane.currentRate());
        boolean slowed = currentRate != null && currentRate != lane.rate();
        return new GatewayView(
                allPaused
                        ? "paused"
                        : lane.down() ? "down" : lane.checking() ? "paused" : slowed ? "slowed" : "running",
                allPaused || lane.bulkPaused(),
                allPaused ? "all" : lane.bulkPaused() ? "bulk" : null,
                lane.checking() && !allPaused
                        ? "A worker is checking that the database has lost nothing."
                        : lane.pauseReason(),
                lane.rate(),
                currentRate,
                lane.backlog(),
                lane.scheduled(),
                lane.oldestDueAt(),
                lane.lastError());
    }
}
