package dev.payonce.relay;

import static java.util.stream.Collectors.toSet;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES;

import dev.payonce.outbox.QueueMessage;
import dev.payonce.outbox.service.CannotStart;
import dev.payonce.outbox.service.Reason;
import dev.payonce.outbox.service.Settings;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;

/** The sending end of one SQS queue. */
final class Queue {
    /** SQS takes ten messages in a call. */
    static final int MAX_IDS_PER_SEND = 10 * QueueMessage.MAX_IDS;

    private static final Logger log = LoggerFactory.getLogger(Queue.class);
    private static final int MAX_TRIES = 6;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(25);
    private static final AwsRequestOverrideConfiguration BOUNDED = AwsRequestOverrideConfiguration.builder()
            .apiCallTimeout(Duration.ofSeconds(5))
            .build();

    private final SqsAsyncClient sqs;
    private final String url;

    private Queue(SqsAsyncClient sqs, String url) {
        this.sqs = sqs;
        this.url = url;
    }

    /** Checks that the queue exists, so that a typo stops the relay instead of every payment. */
    static Queue open(SqsAsyncClient sqs, Settings settings, String variable) {
        String url = settings.required(variable);
        Queue queue = new Queue(sqs, url);
        try {
            log.info("Publishing to {}, which holds {} messages", url, queue.depth());
        } catch (CompletionException e) {
            throw CannotStart.unusable("queue", variable, e);
        }
        return queue;
    }

    /** Tries for a moment. Whatever is not sent is not lost: its rows come due again. */
    void send(List<Long> ids) {
        List<QueueMessage> messages = QueueMessage.pack(ids);
        List<SendMessageBatchRequestEntry> unsent = IntStream.range(0, messages.size())
                .mapToObj(i -> SendMessageBatchRequestEntry.builder()
                        .id(Integer.toString(i))
                        .messageBody(messages.get(i).body())
                        .build())
                .toList();
        try {
            for (int tries = 0; tries < MAX_TRIES; tries++) {
                unsent = refused(unsent);
                if (unsent.isEmpty()) {
                    return;
                }
                Thread.sleep(FIRST_PAUSE.multipliedBy(1L << tries));
            }
            log.warn("SQS keeps refusing {} messages; their rows will come due again", unsent.size());
        } catch (CompletionException | InterruptedException e) {
            log.warn("Could not send {} messages; their rows will come due again: {}", unsent.size(), Reason.of(e));
        }
    }

    /** Sends the entries and returns those that failed. SQS answers 200 even then. */
    private List<SendMessageBatchRequestEntry> refused(List<SendMessageBatchRequestEntry> entries) {
        Set<String> failed = sqs
                .sendMessageBatch(
                        request -> request.queueUrl(url).entries(entries).overrideConfiguration(BOUNDED))
                .join()
                .failed()
                .stream()
                .map(BatchResultErrorEntry::id)
                .collect(toSet());
        return entries.stream().filter(entry -> failed.contains(entry.id())).toList();
    }

    /** Roughly how many messages wait for a worker. */
    int depth() {
        return Integer.parseInt(Objects.requireNonNull(sqs.getQueueAttributes(request -> request.queueUrl(url)
                        .attributeNames(APPROXIMATE_NUMBER_OF_MESSAGES)
                        .overrideConfiguration(BOUNDED))
                .join()
                .attributes()
                .get(APPROXIMATE_NUMBER_OF_MESSAGES)));
    }
}
