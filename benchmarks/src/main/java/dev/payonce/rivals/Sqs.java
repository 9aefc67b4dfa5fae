package dev.payonce.rivals;

import dev.payonce.platform.ErrorText;
import dev.payonce.platform.Settings;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;
import software.amazon.awssdk.services.sqs.batchmanager.SqsAsyncBatchManager;
import software.amazon.awssdk.services.sqs.model.Message;

/** A rival's queue, with one message for each payment. Sends, receives and deletes all go ten to a call. */
public final class Sqs {
    private static final Logger log = LoggerFactory.getLogger(Sqs.class);
    private static final int MESSAGES_PER_CALL = 10;
    /** The SDK's own 200 ms would delay whoever waits for a batch that is not full. */
    private static final Duration WAIT_FOR_FULL_BATCH = Duration.ofMillis(10);
    /** At 20 ms a call these take 4,000 messages a second. */
    private static final int POLLERS = 8;

    private static final int POLL_SECONDS = 3;
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

    private final SqsAsyncClient client;
    private final SqsAsyncBatchManager batches;
    private final String url;

    Sqs(SqsAsyncClient client, Settings settings) {
        this.client = client;
        this.url = settings.required("PAYONCE_PAYMENTS_QUEUE_URL");
        this.batches = SqsAsyncBatchManager.builder()
                .client(client)
                .scheduledExecutor(Executors.newSingleThreadScheduledExecutor())
                .overrideConfiguration(limits -> limits.sendRequestFrequency(WAIT_FOR_FULL_BATCH))
                .build();
    }

    public CompletableFuture<?> send(String body) {
        return batches.sendMessage(message -> message.queueUrl(url).messageBody(body));
    }

    /** Handles each message on a virtual thread, and deletes it unless that throws. */
    public void listen(int slots, Consumer<String> handler) {
        Semaphore free = new Semaphore(slots);
        for (int n = 0; n < POLLERS; n++) {
            Thread.startVirtualThread(() -> {
                while (true) {
                    for (Message message : receive()) {
                        free.acquireUninterruptibly();
                        Thread.startVirtualThread(() -> handle(message, handler, free));
                    }
                }
            });
        }
    }

    private List<Message> receive() {
        try {
            return client.receiveMessage(request -> request.queueUrl(url)
                            .maxNumberOfMessages(MESSAGES_PER_CALL)
                            .waitTimeSeconds(POLL_SECONDS))
                    .join()
                    .messages();
        } catch (RuntimeException e) {
            log.warn("Cannot receive: {}", ErrorText.of(e));
            LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
            return List.of();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A message that is not deleted comes back, and charges nothing.
    private void handle(Message message, Consumer<String> handler, Semaphore free) {
        try {
            handler.accept(message.body());
            batches.deleteMessage(request -> request.queueUrl(url).receiptHandle(message.receiptHandle()));
        } catch (RuntimeException e) {
            log.warn("A message failed and will come back: {}", ErrorText.of(e));
        } finally {
            free.release();
        }
    }
}
