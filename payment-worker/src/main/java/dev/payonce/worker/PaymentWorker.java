package dev.payonce.worker;

import dev.payonce.core.charges.ChargeStore;
import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.GatewayCallMetrics;
import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.core.payments.store.GroupedChargeStore;
import dev.payonce.core.refunds.RefundStore;
import dev.payonce.core.restores.DeploymentId;
import dev.payonce.core.webhooks.DeliveryStore;
import dev.payonce.outbox.CallSchedule;
import dev.payonce.outbox.Lane;
import dev.payonce.platform.Settings;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.startup.ServiceConfiguration;
import dev.payonce.platform.telemetry.Traces;
import dev.payonce.stripe.StripeGateway;
import dev.payonce.stripe.StripeSettings;
import dev.payonce.worker.jobs.ScheduledJobs;
import dev.payonce.worker.payments.GatewayWork;
import dev.payonce.worker.queue.AttemptRunner;
import dev.payonce.worker.queue.QueueListener;
import dev.payonce.worker.queue.Slots;
import dev.payonce.worker.restores.HeartbeatTag;
import dev.payonce.worker.restores.KeyCheck;
import dev.payonce.worker.restores.RestoreMonitor;
import dev.payonce.worker.webhooks.WebhookWork;
import io.awspring.cloud.autoconfigure.sqs.SqsAsyncClientCustomizer;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;

/** The service that claims work from SQS: calls to the gateway, and webhooks to clients. Any number may run. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({
    ServiceConfiguration.class,
    GatewayHealth.class,
    GatewayCallMetrics.class,
    DeploymentId.class,
    KeyCheck.class,
    HeartbeatTag.class,
    RestoreMonitor.class,
    ScheduledJobs.class,
    GatewayWork.class,
    WebhookWork.class
})
public class PaymentWorker {
    /** The most payments of one account that this worker has at the gateway at once. */
    private final int slots;

    private final StripeSettings stripe;
    private final Settings settings;
    private final Database database;
    private final MeterRegistry meters;

    PaymentWorker(Settings settings, Database database, MeterRegistry meters) {
        this.settings = settings;
        this.database = database;
        this.meters = meters;
        this.slots = settings.integer("PAYONCE_WORKER_SLOTS", Lane.DEFAULT_PAYMENT_SLOTS, Slots.MIN_SLOTS, 10_000);
        this.stripe = StripeSettings.from(settings);
    }

    @Bean
    Gateway gateway(GatewayHealth health, GatewayCallMetrics metrics, DeploymentId deployment) {
        return new StripeGateway(stripe, Slots.capacity(slots), health, metrics, deployment::id);
    }

    @Bean
    ChargeStore charges() {
        return new GroupedChargeStore(database, Slots.capacity(slots), meters);
    }

    @Bean
    RefundStore refunds() {
        return new RefundStore(database, Slots.capacity(slots), meters);
    }

    @Bean
    CallSchedule callSchedule() {
        return new CallSchedule(database, Slots.capacity(slots), meters);
    }

    @Bean
    DeliveryStore deliveries() {
        return new DeliveryStore(database, Slots.capacity(Lane.WEBHOOK_SLOTS), meters);
    }

    /** Without this timeout, a poll on a silent connection would keep its slots for minutes. */
    @Bean
    SqsAsyncClientCustomizer sqsTimeout() {
        return client -> client.overrideConfiguration(client.overrideConfiguration().toBuilder()
                .apiCallAttemptTimeout(QueueListener.POLL.multipliedBy(2))
                .build());
    }

    @Bean
    QueueListener paymentsListener(SqsAsyncClient sqs, GatewayWork work, KeyCheck keyCheck, Traces traces) {
        Slots own = new Slots(slots, keyCheck::hasPassed);
        meters.gauge("payonce.slots.busy.ratio", own, Slots::busyShare);
        var runner = new AttemptRunner(work, own, database, stripe.timeout(), meters, traces);
        return new QueueListener("PAYONCE_PAYMENTS_QUEUE_URL", settings, sqs, runner, meters);
    }

    @Bean
    QueueListener webhooksListener(SqsAsyncClient sqs, WebhookWork work, Traces traces) {
        Slots own = new Slots(Lane.WEBHOOK_SLOTS, () -> true);
        meters.gauge("payonce.webhook.slots.busy.ratio", own, Slots::busyShare);
        var runner = new AttemptRunner(work, own, database, WebhookWork.TIMEOUT, meters, traces);
        return new QueueListener("PAYONCE_WEBHOOKS_QUEUE_URL", settings, sqs, runner, meters);
    }
}
