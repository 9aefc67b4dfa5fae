package dev.payonce.api.console;

import dev.payonce.core.batches.BatchReports;
import dev.payonce.outbox.Delay;
import dev.payonce.outbox.Pause;
import java.util.List;
import java.util.Optional;

/** What keeps work from the gateway, in words. */
record Delays(List<Delay> all) {
    static String title(Delay.Cause cause) {
        return switch (cause) {
            case PAUSE -> "All money movement is paused";
            case BULK_PAUSE -> "Bulk payments are paused";
            case DOWN -> "The gateway is down";
            case KEY -> "The key is another account's";
            case QUEUE -> "The queue cannot be reached";
            case CHECK -> "The database has not been checked";
            case STALL -> "The queue stands still";
            case RELAY -> "Nothing is being queued";
        };
    }

    /** Completes "Work waits until". */
    static String end(Delay.Cause cause) {
        return switch (cause) {
            case PAUSE, BULK_PAUSE -> "an operator resumes";
            case DOWN -> "the gateway answers again";
            case KEY -> "the workers have the right key, or an operator accepts this one";
            case QUEUE -> "a relay reaches the queue again";
            case CHECK -> "a worker has finished that check";
            case STALL -> "a worker runs again";
            case RELAY -> "a relay runs again";
        };
    }

    /** Whether an operator has asked for it. */
    static boolean isPause(Delay delay) {
        return delay.is(Pause.ALL) || delay.is(Pause.BULK);
    }

    Optional<Delay> of(Pause pause) {
        return all.stream().filter(delay -> delay.is(pause)).findFirst();
    }

    /** Those that delay an outbox row of this rank. */
    List<Delay> at(int priority) {
        return all.stream().filter(delay -> delay.delays(priority)).toList();
    }

    String timeLeft(BatchReports.Running batch) {
        List<Delay> delays = at(batch.priority());
        if (!delays.isEmpty()) {
            return delays.stream().anyMatch(Delays::isPause)
                    ? "Paused"
                    : title(delays.getFirst().cause());
        }
        return batch.timeLeft()
                .map(left -> "about " + Formats.span(left) + " left")
                .orElse(batch.isMeasured() ? "not moving" : "measuring its pace");
    }
}
