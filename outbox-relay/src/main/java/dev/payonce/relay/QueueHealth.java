package dev.payonce.relay;

import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;
import software.amazon.awssdk.services.sqs.model.QueueDoesNotExistException;
import software.amazon.awssdk.services.sqs.model.SqsException;

/** What the latest calls to one queue say of it, in words that stay the same for as long as the fault does. */
final class QueueHealth {
    /**
     * Rows that were not sent come due again within a lease. If no send has failed for much longer, there is nothing left
     * to send, and only a read can tell how the queue is.
     */
    private static final Duration SEND_FAILURE_COUNTS_FOR = Duration.ofSeconds(30);

    private final String url;
    private final String variable;
    private final LongSupplier nanoTime;

    // Reads and sends are tracked apart, because a read that works does not prove the permission to send.
    private @Nullable String readProblem;
    private @Nullable String sendProblem;
    private long sendFailedNanos;

    QueueHealth(String url, String variable, LongSupplier nanoTime) {
        this.url = url;
        this.variable = variable;
        this.nanoTime = nanoTime;
    }

    /** A sentence that names the queue, and one with the remedy. */
    synchronized Optional<String> problem() {
        return Optional.ofNullable(readProblem != null ? readProblem : sendProblem);
    }

    synchronized void readWorked() {
        readProblem = null;
        if (nanoTime.getAsLong() - sendFailedNanos > SEND_FAILURE_COUNTS_FOR.toNanos()) {
            sendProblem = null;
        }
    }

    synchronized void readFailed(Throwable failure) {
        readProblem = describe(failure);
        // The same fault stopped the sends, so its end will show in a read.
        sendProblem = null;
    }

    synchronized void sendWorked() {
        sendProblem = null;
    }

    synchronized void sendFailed(Throwable failure) {
        if (readProblem == null) {
            sendProblem = describe(failure);
            sendFailedNanos = nanoTime.getAsLong();
        }
    }

    private String describe(Throwable failure) {
        return switch (NestedExceptionUtils.getMostSpecificCause(failure)) {
            case QueueDoesNotExistException _ ->
                "The queue %s does not exist. Create it again under the same name, or correct %s."
                        .formatted(url, variable);
            case SqsException e
            when e.statusCode() / 100 == 4 && !e.isThrottlingException() ->
                ("The queue %s refuses the relay (%s). Check the relay's AWS credentials, and that they allow"
                                + " sqs:SendMessage and sqs:GetQueueAttributes.")
                        .formatted(url, e.awsErrorDetails().errorCode());
            default ->
                "The queue %s does not answer properly. Check SQS, and the relay's network and AWS credentials."
                        .formatted(url);
        };
    }
}
