package dev.payonce.chaos;

import dev.payonce.rig.Await;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Rig;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** What a person does on the admin API. */
record Operator(Rig rig, LostPeriods lostPeriods) {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    void pause(boolean onlyBulk) {
        insist("POST", "/admin/v1/gateway/pause", onlyBulk ? Map.of("priority", "bulk") : null)
                .ok();
    }

    /** Again after a restore, which may bring the pause back. */
    void resume() {
        int period;
        do {
            period = lostPeriods.awaitRestore();
            for (String priority : List.of("all", "bulk")) {
                insist("POST", "/admin/v1/gateway/resume", Map.of("priority", priority))
                        .ok();
            }
        } while (lostPeriods.lostSince(period));
    }

    void awaitDatabaseCheck() {
        Await.until("a worker has checked the database", PATIENCE, () -> rig.count("select is_checked()::int") == 1);
    }

    /** There may be none to release, if the lost period held nothing. */
    void releaseRestore() {
        awaitDatabaseCheck();
        for (JsonNode restore : restores()) {
            if (!restore.path("status").asString().equals("released")) {
                insist("POST", "/admin/v1/restores/" + restore.path("id").asString() + "/release", null)
                        .ok();
            }
        }
    }

    List<JsonNode> restores() {
        return insist("GET", "/admin/v1/restores", null)
                .ok()
                .json()
                .path("data")
                .valueStream()
                .toList();
    }

    /** Whether it was waiting for a person. */
    boolean resend(String refund) {
        Reply reply = insist("POST", "/admin/v1/refunds/" + refund + "/resend", null);
        return reply.status() != 409 && reply.ok().isSuccess();
    }

    private Reply insist(String method, String path, @Nullable Object body) {
        for (long start = System.nanoTime(); System.nanoTime() - start < PATIENCE.toNanos(); ) {
            try {
                Reply reply = rig.admin(method, path, body);
                if (reply.status() != 503) {
                    return reply;
                }
            } catch (UncheckedIOException noAnswer) {
                // The API is being killed or frozen.
            }
            Await.pause(Duration.ofMillis(250));
        }
        throw new AssertionError("The admin API did not answer " + method + " " + path + ".");
    }
}
