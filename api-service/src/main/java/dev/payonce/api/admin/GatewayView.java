package dev.payonce.api.admin;

import dev.payonce.outbox.LaneStatus;
import dev.payonce.outbox.Pause;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The gateway as an operator sees it. {@code pausedPriority} and {@code reason} are those of the first pause. */
public record GatewayView(
        String state,
        boolean paused,
        @Nullable String pausedPriority,
        @Nullable String reason,
        List<PauseView> pauses,
        int rate,
        @Nullable Long currentRate,
        long backlog,
        long scheduled,
        @Nullable Instant oldestDueAt,
        @Nullable Instant downSince,
        @Nullable String lastError) {
    public record PauseView(String priority, @Nullable String reason, Instant since) {}

    public static GatewayView of(LaneStatus.State lane) {
        List<PauseView> pauses = new ArrayList<>();
        if (lane.pausedAt() != null) {
            pauses.add(new PauseView(Pause.ALL.toString(), lane.pauseReason(), lane.pausedAt()));
        }
        if (lane.bulkPausedAt() != null) {
            pauses.add(new PauseView(Pause.BULK.toString(), lane.bulkPauseReason(), lane.bulkPausedAt()));
        }
        PauseView first = pauses.isEmpty() ? null : pauses.getFirst();
        String reason = first == null ? null : first.reason();
        Long currentRate = lane.currentRate() == null ? null : Math.round(lane.currentRate());
        return new GatewayView(
                state(lane, currentRate != null && currentRate != lane.rate()),
                first != null,
                first == null ? null : first.priority(),
                lane.checking() && lane.pausedAt() == null
                        ? "A worker is checking that the database has lost nothing."
                        : reason,
                pauses,
                lane.rate(),
                currentRate,
                lane.backlog(),
                lane.scheduled(),
                lane.oldestDueAt(),
                lane.downSince(),
                lane.lastError());
    }

    private static String state(LaneStatus.State lane, boolean slowed) {
        if (lane.pausedAt() != null) {
            return "paused";
        }
        return lane.downSince() != null ? "down" : lane.checking() ? "paused" : slowed ? "slowed" : "running";
    }
}
