package dev.payonce.dev;

import dev.payonce.dev.parts.Queues;
import dev.payonce.dev.process.PrivateFiles;
import dev.payonce.dev.process.Processes;
import dev.payonce.dev.process.StackException;
import dev.payonce.schema.ServerWait;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.BooleanSupplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Makes the queues, and makes them again when they are gone: an emulator that restarts comes back with none. A file
 * keeps the payments queue's tags, by which a worker notices a restore.
 */
final class QueueKeeper {
    private static final Duration PAUSE = Duration.ofMillis(500);

    private final Queues queues;
    private final Path tagsFile;

    /** Stays set until the queues are complete, because {@link Queues#exist} does not check their attributes. */
    private boolean lost;

    private QueueKeeper(Queues queues, Path tagsFile) {
        this.tagsFile = tagsFile;
        this.queues = queues;
    }

    /** Returns once the queues exist. */
    static Queues start(URI endpoint, Path tagsFile, BooleanSupplier isStopping) {
        Queues queues = new ServerWait(Log::say).retry("SQS at " + endpoint, () -> Queues.create(endpoint));
        QueueKeeper keeper = new QueueKeeper(queues, tagsFile);
        keeper.keepTags();
        Thread.startVirtualThread(() -> {
            while (!Processes.await(PAUSE, isStopping)) {
                keeper.replaceIfLost();
            }
        });
        return queues;
    }

    private void replaceIfLost() {
        try {
            lost = lost || !queues.exist();
            if (lost) {
                Queues.create(queues.endpoint());
                lost = false;
                Log.say("SQS at " + queues.endpoint() + " had lost its queues, which have been made again.");
            }
            keepTags();
        } catch (StackException away) {
            // The relay says so, and the next pass tries again.
        }
    }

    private void keepTags() {
        JsonNode tags = queues.call("ListQueueTags", Map.of("QueueUrl", queues.payments()))
                .path("Tags");
        JsonNode saved = JsonMapper.shared().readTree(PrivateFiles.keep(tagsFile, "{}"));
        if (tags.isEmpty() && !saved.isEmpty()) {
            queues.call("TagQueue", Map.of("QueueUrl", queues.payments(), "Tags", saved));
        } else if (!tags.isEmpty() && !tags.equals(saved)) {
            PrivateFiles.write(tagsFile, tags.toString());
        }
    }
}
