package dev.payonce.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.rig.Http;
import dev.payonce.rig.Installed;
import dev.payonce.rig.Node;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Map;

/** Shifts a process's wall clock with libfaketime. */
final class Faketime {
    private Faketime() {}

    static String library() throws IOException {
        Process faketime = new ProcessBuilder(
                        Installed.program("faketime").toString(), "-m", "-f", "+0", "printenv", "LD_PRELOAD")
                .start();
        return new String(faketime.getInputStream().readAllBytes(), UTF_8).strip();
    }

    static Map<String, String> environment(String library, int minutesAhead) {
        return Map.of(
                "LD_PRELOAD",
                library,
                "FAKETIME",
                "%+dm".formatted(minutesAhead),
                "FAKETIME_DONT_FAKE_MONOTONIC",
                "1",
                "FAKETIME_FORCE_MONOTONIC_FIX",
                "0",
                "TZ",
                minutesAhead > 0 ? "Pacific/Kiritimati" : "America/St_Johns");
    }

    /** As its Date header shows. */
    static long minutesAhead(Node node) {
        String date =
                Http.get(node.adminUrl().resolve("/actuator/health/liveness")).header("Date");
        Instant theirs =
                ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant();
        return Math.round(Duration.between(Instant.now(), theirs).toSeconds() / 60.0);
    }
}
