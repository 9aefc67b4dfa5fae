package dev.payonce.worker.restores;

import dev.payonce.outbox.GatewayProblems;
import dev.payonce.platform.Settings;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.ProblemKind;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;
import software.amazon.awssdk.services.sqs.model.SqsException;

/**
 * Keeps a copy of the latest heartbeat outside the database, as a tag of the payments queue. A database that is behind
 * the copy has lost commits. This also reveals a loss of nothing but cancels, of which the gateway knows nothing.
 */
public final class HeartbeatTag {
    private static final Logger log = LoggerFactory.getLogger(HeartbeatTag.class);
    private static final String TAG = "payonce:heartbeat";
    private static final String FORBIDDEN = "A worker may not use the tags of the payments queue.";

    private final SqsAsyncClient sqs;
    private final String url;
    private final GatewayProblems problems;
    private final AtomicBoolean writing = new AtomicBoolean();

    HeartbeatTag(SqsAsyncClient sqs, Settings settings, Database database) {
        this.sqs = sqs;
        this.url = settings.required("PAYONCE_PAYMENTS_QUEUE_URL");
        this.problems = new GatewayProblems(database);
    }

    /** Returns at once. A failed write only narrows the losses that can be noticed. */
    @SuppressWarnings("FutureReturnValueIgnored") // The last stage handles every outcome.
    void write(String deployment, Instant heartbeat) {
        if (writing.compareAndSet(false, true)) {
            sqs.tagQueue(request -> request.queueUrl(url).tags(Map.of(TAG, deployment + " " + heartbeat)))
                    .whenCompleteAsync(
                            (_, failure) -> {
                                writing.set(false);
                                if (failure != null && isForbidden(failure)) {
                                    reportForbidden();
                                }
                            },
                            Thread::startVirtualThread);
        }
    }

    /** Empty if this deployment has no tag, or may not read it. Throws if SQS cannot be reached. */
    Optional<Instant> read(String deployment) {
        try {
            var listed = sqs.listQueueTags(request -> request.queueUrl(url)).join();
            return Optional.ofNullable(listed.tags().get(TAG))
                    .filter(value -> value.startsWith(deployment + " "))
                    .map(value -> Instant.parse(value.substring(deployment.length() + 1)));
        } catch (CompletionException e) {
            if (!isForbidden(e)) {
                throw e;
            }
            reportForbidden();
            return Optional.empty();
        }
    }

    private void reportForbidden() {
        log.warn("{} Grant it sqs:TagQueue and sqs:ListQueueTags.", FORBIDDEN);
        problems.report(ProblemKind.tag, FORBIDDEN);
    }

    private static boolean isForbidden(Throwable failure) {
        return failure.getCause() instanceof SqsException refusal
                && (refusal.statusCode() == 403
                        || String.valueOf(refusal.awsErrorDetails().errorCode()).startsWith("AccessDenied"));
    }
}
