package dev.payonce.relay;

import static java.util.stream.Collectors.toSet;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES;
import static software.amazon.awssdk.services.sqs.model.QueueAttributeName.REDRIVE_POLICY;

import dev.payonce.outbox.Lane;
import dev.payonce.outbox.MessageTraces;
import dev.payonce.outbox.QueueMessage;
import dev.payonce.platform.ErrorText;
import dev.payonce.platform.Settings;
import dev.payonce.platform.startup.StartupWait;
import dev.payonce.platform.telemetry.Traces;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.awscore.AwsRequestOverrideConfiguration;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import tools.jackson.databind.json.JsonMapper;

/** The sending end of one SQS queue. */
final class QueueSender {
    /** SQS takes ten messages in a call. */
    static final int MAX_IDS_PER_SEND = 10 * QueueMessage.MAX_IDS;

    private static final Logger log = LoggerFactory.getLogger(QueueSender.class);
    private static final int MAX_TRIES = 6;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(25);
    private static final AwsRequestOverrideConfiguration BOUNDED = AwsRequestOverrideConfiguration.builder()
            .apiCallTimeout(Duration.ofSeconds(5))
            .build();

    private final SqsAsyncClient sqs;
    private final String url;
    private final Traces traces;
    private final QueueHealth health;

    private QueueSender(SqsAsyncClient sqs, String url, String variable, Traces traces) {
        this.health = new QueueHealth(url, variable, System::nanoTime);
        this.traces = traces;
        this.sqs = sqs;
        this.url = url;
    }

    /** Checks that the queue exists, so that a typo stops the relay instead of every payment. */
    static QueueSender open(SqsAsyncClient sqs, Settings settings, String variable, Traces traces) {
        String url = settings.required(variable);
        QueueSender queue = new QueueSender(sqs, url, variable, traces);
        log.info("Publishing to {}, which holds {} messages", url, StartupWait.awaitQueue(variable, queue::depth));
        return queue;
    }

    /** Tries for a moment. Whatever is not sent is not lost: its rows come due again. */
    void send(List<Lane.Row> rows) {
        List<Span> spans = new ArrayList<>();
        Map<Long, String> parents = new HashMap<>();
        for (Lane.Row row : rows) {
            Span span = traces.follow("publish", SpanKind.PRODUCER, row.trace());
            String parent = Traces.traceparent(span);
            if (parent != null) {
                spans.add(span);
                parents.put(row.id(), parent);
            }
        }
        List<QueueMessage> messages =
                QueueMessage.pack(rows.stream().map(Lane.Row::id).toList());
        boolean sent = deliver(IntStream.range(0, messages.size())
                .mapToObj(i -> entry(i, messages.get(i), parents))
                .toList());
        spans.forEach(span ->
                span.setStatus(sent ? StatusCode.UNSET : StatusCode.ERROR).end());
    }

    private static SendMessageBatchRequestEntry entry(int number, QueueMessage message, Map<Long, String> parents) {
        var entry = SendMessageBatchRequestEntry.builder()
                .id(Integer.toString(number))
                .messageBody(message.body());
        String attribute = MessageTraces.write(message.ids(), parents);
        if (!attribute.isEmpty()) {
            entry.messageAttributes(Map.of(
                    MessageTraces.ATTRIBUTE,
                    MessageAttributeValue.builder()
                            .dataType("String")
                            .stringValue(attribute)
                            .build()));
        }
        return entry.build();
    }

    private boolean deliver(List<SendMessageBatchRequestEntry> entries) {
        List<SendMessageBatchRequestEntry> unsent = entries;
        try {
            for (int tries = 0; tries < MAX_TRIES; tries++) {
                unsent = refused(unsent);
                if (unsent.isEmpty()) {
                    health.sendWorked();
                    return true;
                }
                Thread.sleep(FIRST_PAUSE.multipliedBy(1L << tries));
            }
            throw new IOException("SQS keeps refusing them.");
        } catch (CompletionException | IOException | InterruptedException e) {
            health.sendFailed(e);
            log.warn(
                    "Could not send {} messages to {}; their rows will come due again: {}",
                    unsent.size(),
                    url,
                    ErrorText.of(e));
        }
        return false;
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

    /** What keeps the relay from using it. While something does, this asks SQS again, so that it sees the end. */
    Optional<String> problem() {
        if (health.problem().isPresent()) {
            try {
                depth();
            } catch (CompletionException recorded) {
                // The health has recorded it, and returns it below.
            }
        }
        return health.problem();
    }

    /** Roughly how many messages wait for a worker. */
    int depth() {
        return Integer.parseInt(ownAttribute(APPROXIMATE_NUMBER_OF_MESSAGES).orElseThrow());
    }

    /** Roughly how many messages its dead-letter queue holds. Empty if it has none. */
    Optional<Integer> deadLetters() {
        // SQS keeps the two in one account and region, so their URLs differ only in the name.
        return ownAttribute(REDRIVE_POLICY)
                .map(policy -> JsonMapper.shared()
                        .readTree(policy)
                        .path("deadLetterTargetArn")
                        .asString())
                .map(arn -> url.substring(0, url.lastIndexOf('/') + 1) + arn.substring(arn.lastIndexOf(':') + 1))
                .flatMap(deadUrl -> attribute(deadUrl, APPROXIMATE_NUMBER_OF_MESSAGES))
                .map(Integer::valueOf);
    }

    /** The gauge of dead letters calls this every 10 s, so a relay with nothing to send notices a fault too. */
    private Optional<String> ownAttribute(QueueAttributeName name) {
        try {
            Optional<String> value = attribute(url, name);
            health.readWorked();
            return value;
        } catch (CompletionException e) {
            health.readFailed(e);
            throw e;
        }
    }

    private Optional<String> attribute(String queueUrl, QueueAttributeName name) {
        return Optional.ofNullable(sqs.getQueueAttributes(request ->
                        request.queueUrl(queueUrl).attributeNames(name).overrideConfiguration(BOUNDED))
                .join()
                .attributes()
                .get(name));
    }
}
