package dev.payonce.relay;

import static java.util.stream.Collectors.joining;

import dev.payonce.outbox.GatewayProblems;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows a queue that the relay cannot publish to in the log and in the gateway's status. */
final class QueueMonitor {
    private static final Logger log = LoggerFactory.getLogger(QueueMonitor.class);

    private final List<QueueSender> queues;
    private final GatewayProblems gatewayProblems;

    /** Empty for no problem. Null before the first report, which clears what an earlier relay left. */
    private @Nullable String reported;

    QueueMonitor(List<QueueSender> queues, GatewayProblems gatewayProblems) {
        this.queues = queues;
        this.gatewayProblems = gatewayProblems;
    }

    /** One pass. If the database is away, the next one reports. */
    void check() {
        String problems =
                queues.stream().flatMap(queue -> queue.problem().stream()).collect(joining(" "));
        if (!problems.isEmpty()) {
            log.warn("{} Its work waits in the database.", problems);
        }
        // A problem counts only while it is repeated.
        if (problems.isEmpty() && problems.equals(reported)) {
            return;
        }
        gatewayProblems.reportQueue(problems.isEmpty() ? null : problems);
        if (problems.isEmpty() && reported != null) {
            log.info("The queues work again");
        }
        reported = problems;
    }
}
