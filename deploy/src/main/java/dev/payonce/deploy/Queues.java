package dev.payonce.deploy;

import java.util.List;
import software.amazon.awscdk.Duration;
import software.amazon.awscdk.services.sqs.DeadLetterQueue;
import software.amazon.awscdk.services.sqs.Queue;
import software.amazon.awscdk.services.sqs.QueueEncryption;
import software.constructs.Construct;

/** The two queues, each with its dead-letter queue. */
record Queues(QueuePair payments, QueuePair webhooks) {
    private static final int MAX_RECEIVES = 5;

    record QueuePair(String name, Queue queue, Queue dead) {
        private static QueuePair create(Construct scope, String name) {
            // A message keeps its age when it moves, so the dead-letter queue must keep it for longer.
            Queue dead = encrypted(scope, name + "Dead")
                    .retentionPeriod(Duration.days(14))
                    .build();
            Queue queue = encrypted(scope, name)
                    .retentionPeriod(Duration.days(4))
                    .visibilityTimeout(Duration.seconds(30))
                    .deadLetterQueue(DeadLetterQueue.builder()
                            .queue(dead)
                            .maxReceiveCount(MAX_RECEIVES)
                            .build())
                    .build();
            return new QueuePair(name, queue, dead);
        }

        private static Queue.Builder encrypted(Construct scope, String id) {
            return Queue.Builder.create(scope, id)
                    .encryption(QueueEncryption.SQS_MANAGED)
                    .enforceSsl(true);
        }
    }

    static Queues create(Construct scope) {
        return new Queues(QueuePair.create(scope, "Payments"), QueuePair.create(scope, "Webhooks"));
    }

    List<QueuePair> pairs() {
        return List.of(payments, webhooks);
    }

    void connectSender(Task task) {
        connect(task, "sqs:SendMessage", "sqs:GetQueueAttributes");
        // For the gauge of dead letters.
        pairs().forEach(pair -> pair.dead().grant(task.role(), "sqs:GetQueueAttributes"));
    }

    void connectReceiver(Task task) {
        connect(
                task,
                "sqs:ReceiveMessage",
                "sqs:DeleteMessage",
                "sqs:ChangeMessageVisibility",
                "sqs:GetQueueAttributes");
        // A tag keeps a copy of the database's heartbeat, by which a worker notices a restore.
        payments.queue().grant(task.role(), "sqs:TagQueue", "sqs:ListQueueTags");
    }

    private void connect(Task task, String... actions) {
        task.set("PAYONCE_PAYMENTS_QUEUE_URL", payments.queue().getQueueUrl())
                .set("PAYONCE_WEBHOOKS_QUEUE_URL", webhooks.queue().getQueueUrl());
        pairs().forEach(pair -> pair.queue().grant(task.role(), actions));
    }
}
