package dev.payonce.worker.queue;

import static java.util.Objects.requireNonNull;

import dev.payonce.outbox.MessageTraces;
import dev.payonce.outbox.QueueMessage;
import dev.payonce.platform.ErrorText;
import dev.payonce.platform.PeriodicTask;
import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import dev.payonce.platform.startup.StartupWait;
import io.awspring.cloud.sqs.listener.ListenerMode;
import io.awspring.cloud.sqs.listener.MessageListener;
import io.awspring.cloud.sqs.listener.QueueNotFoundStrategy;
import io.awspring.cloud.sqs.listener.SqsHeaders;
import io.awspring.cloud.sqs.listener.SqsMessageListenerContainer;
import io.awspring.cloud.sqs.listener.Visibility;
import io.awspring.cloud.sqs.listener.acknowledgement.Acknowledgement;
import io.awspring.cloud.sqs.listener.acknowledgement.handler.AcknowledgementMode;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.task.VirtualThreadTaskExecutor;
import org.springframework.messaging.Message;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;
import software.amazon.awssdk.services.sqs.model.GetQueueAttributesRequest;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/**
 * Turns messages into attempts. A readable message is deleted as soon as its rows have been tried, whatever came of
 * it: from then on the outbox remembers the work, and nothing depends on SQS's timers.
 */
public final class QueueListener implements MessageListener<String>, SmartLifecycle {
    private static final Logger log = LoggerFactory.getLogger(QueueListener.class);

    /** Short, because a shutdown waits for open polls, and the open poll of a dead worker can still take a message. */
    public static final Duration POLL = Duration.ofSeconds(3);

    private static final Duration SHUTDOWN_GRACE = Duration.ofSeconds(20);

    /** An unreadable message comes back this soon, until SQS's redrive policy moves it to the dead-letter queue. */
    private static final int UNREADABLE_SECONDS = 2;

    private final AttemptRunner attempts;
    private final Slots slots;
    private final String variable;
    private final Counter unreadable;
    private final SqsMessageListenerContainer<String> container;
    private volatile @Nullable PeriodicTask renewals;

    /** @param variable the environment variable that has the queue's URL */
    public QueueListener(
            String variable, Settings settings, SqsAsyncClient sqs, AttemptRunner attempts, MeterRegistry meters) {
        this.variable = variable;
        this.attempts = attempts;
        this.slots = attempts.slots();
        this.unreadable = meters.counter("payonce.unreadable.messages");
        String url = settings.required(variable);
        // A container whose start has failed cannot be started again, so the wait comes first.
        var request = GetQueueAttributesRequest.builder().queueUrl(url).attributeNames(QueueAttributeName.QUEUE_ARN);
        StartupWait.awaitQueue(
                variable, () -> sqs.getQueueAttributes(request.build()).join());
        this.container = SqsMessageListenerContainer.<String>builder()
                .id(variable)
                .sqsAsyncClient(sqs)
                .queueNames(url)
                .messageListener(this)
                .configure(options -> options.listenerMode(ListenerMode.BATCH)
                        // Creating a missing queue would hide a typo, and the new one would have no redrive policy.
                        .queueNotFoundStrategy(QueueNotFoundStrategy.FAIL)
                        .queueAttributeNames(List.of(QueueAttributeName.QUEUE_ARN))
                        // Only our own attribute, since another could name a class to deserialize.
                        .messageAttributeNames(List.of(MessageTraces.ATTRIBUTE))
                        .backPressureHandlerFactory(_ -> slots)
                        .componentsTaskExecutor(new VirtualThreadTaskExecutor())
                        .pollTimeout(POLL)
                        .listenerShutdownTimeout(POLL.plusSeconds(2))
                        // Unbuffered, because buffered deletes are dropped at a shutdown.
                        .acknowledgementMode(AcknowledgementMode.MANUAL)
                        .acknowledgementInterval(Duration.ZERO)
                        .acknowledgementThreshold(0))
                .build();
    }

    @Override
    public void onMessage(Message<String> message) {
        onMessage(List.of(message));
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // A message that is not deleted comes back, and claims nothing.
    public void onMessage(Collection<Message<String>> messages) {
        // By id, because one poll can return a message twice, and a repeated id fails the whole delete.
        Map<UUID, Message<String>> readable = new HashMap<>();
        List<Long> ids = new ArrayList<>();
        Map<Long, String> parents = new HashMap<>();
        for (Message<String> message : messages) {
            QueueMessage parsed = QueueMessage.parse(message.getPayload()).orElse(null);
            if (parsed == null) {
                reject(message);
                continue;
            }
            readable.put(requireNonNull(message.getHeaders().getId()), message);
            ids.addAll(parsed.ids());
            if (message.getHeaders().get(MessageTraces.ATTRIBUTE) instanceof String attribute) {
                parents.putAll(MessageTraces.read(attribute));
            }
        }
        if (ids.isEmpty()) {
            return;
        }
        try {
            attempts.start(ids, parents);
        } catch (RuntimeException e) {
            log.warn("Could not claim {} rows, which will come due again: {}", ids.size(), ErrorText.of(e));
        }
        Acknowledgement.acknowledgeAsync(List.copyOf(readable.values()));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If this fails, the message only comes back later.
    private void reject(Message<String> message) {
        unreadable.increment();
        log.warn(
                "Message {} is unreadable and is left for the dead-letter queue",
                message.getHeaders().getId());
        requireNonNull(message.getHeaders().get(SqsHeaders.SQS_VISIBILITY_TIMEOUT_HEADER, Visibility.class))
                .changeToAsync(UNREADABLE_SECONDS);
    }

    @Override
    public void start() {
        try {
            container.start();
            renewals = attempts.keepRenewing();
        } catch (RuntimeException e) {
            throw StartupException.unusable("queue", variable, e);
        }
    }

    /** Stops in the background, so that the two listeners' grace periods overlap. */
    @Override
    public void stop(Runnable stopped) {
        Thread.startVirtualThread(() -> {
            try {
                stop();
            } finally {
                stopped.run();
            }
        });
    }

    @Override
    public void stop() {
        long start = System.nanoTime();
        attempts.beginShutdown();
        container.stop();
        if (!slots.awaitIdle(SHUTDOWN_GRACE.minusNanos(System.nanoTime() - start))) {
            log.warn("Stopping with calls in flight; another worker will find out what became of them");
        }
        try (PeriodicTask last = requireNonNull(renewals)) {
            // This withdraws the offer of slots.
            last.runNow();
        }
    }

    @Override
    public boolean isRunning() {
        return container.isRunning();
    }
}
