package dev.payonce.worker;

import dev.payonce.core.charges.ChargeStore;
import dev.payonce.core.charges.GroupedChargeStore;
import dev.payonce.core.gateway.GatewayCallMetrics;
import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.reconciliation.Findings;
import dev.payonce.core.refunds.PostChargeChanges;
import dev.payonce.core.refunds.RefundStore;
import dev.payonce.core.restores.DeploymentId;
import dev.payonce.core.webhooks.DeliveryStore;
import dev.payonce.core.webhooks.DestinationPolicy;
import dev.payonce.outbox.GatewayProblems;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.Pace;
import dev.payonce.platform.Settings;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.startup.ServiceConfiguration;
import dev.payonce.platform.startup.ServiceLauncher;
import dev.payonce.platform.telemetry.Traces;
import dev.payonce.stripe.StripeClient;
import dev.payonce.stripe.StripeGateway;
import dev.payonce.worker.attempts.AttemptContext;
import dev.payonce.worker.attempts.AttemptRunner;
import dev.payonce.worker.attempts.Slots;
import dev.payonce.worker.charges.OpenIntents;
import dev.payonce.worker.charges.PaymentSync;
import dev.payonce.worker.jobs.ScheduledJobs;
import dev.payonce.worker.reconciliation.Reconciler;
import dev.payonce.worker.reconciliation.ReconciliationTask;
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

/** Claims work from SQS: calls to the gateway, and webhooks to clients. Any number may run. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({ServiceConfiguration.class, Outbox.class, Pace.class, ScheduledJobs.class})
public class PaymentWorker {
    public static void main(String[] args) throws InterruptedException {
        Settings settings = new Settings(System.getenv());
        if (ReconciliationTask.isWanted(settings)) {
            System.exit(ReconciliationTask.run(settings));
        }
        ServiceLauncher.run("worker", PaymentWorker.class);
    }

    @Bean
    WorkerSettings workerSettings(Settings settings) {
        return WorkerSettings.from(settings);
    }

    @Bean
    GatewayHealth pulse() {
        return new GatewayHealth();
    }

    @Bean
    StripeClient stripe(WorkerSettings settings, GatewayHealth pulse, MeterRegistry meters, Traces traces) {
        return new StripeClient(
                settings.gatewayUrl(),
                settings.gatewayKey(),
                settings.gatewayTimeout(),
                settings.slots(),
                pulse,
                new GatewayCallMetrics(meters, traces));
    }

    @Bean
    DeploymentId deployment(Database database) {
        return new DeploymentId(database);
    }

    @Bean
    AttemptContext shift(StripeClient stripe, DeploymentId deployment, GatewayHealth pulse) {
        return new AttemptContext(new StripeGateway(stripe, deployment::id), pulse);
    }

    @Bean
    KeyCheck keyCheck(Database database, AttemptContext shift) {
        return new KeyCheck(database, shift.gateway().books());
    }

    @Bean
    RestoreMonitor restoreWatch(
            Settings settings,
            Database database,
            AttemptContext shift,
            DeploymentId deployment,
            KeyCheck keyCheck,
            SqsAsyncClient sqs) {
        QueueTag tag =
                new QueueTag(sqs, settings.required("PAYONCE_PAYMENTS_QUEUE_URL"), new GatewayProblems(database));
        return new RestoreMonitor(database, shift.gateway(), deployment, keyCheck, tag);
    }

    @Bean
    ChargeStore charges(WorkerSettings settings, Database database, MeterRegistry meters) {
        return new GroupedChargeStore(database, settings.slots(), meters);
    }

    @Bean
    RefundStore refundWrites(WorkerSettings settings, Database database, MeterRegistry meters) {
        return new RefundStore(database, settings.slots(), meters);
    }

    @Bean
    GatewayWork gatewayWork(
            Database database, ChargeStore charges, RefundStore refunds, AttemptContext shift, MeterRegistry meters) {
        GatewayLists books = shift.gateway().books();
        return new GatewayWork(
                charges,
                refunds,
                new PaymentSync(books, new PostChargeChanges(database)),
                new OpenIntents(charges, shift, new Findings(database)),
                new Reconciler(database, books),
                shift,
                new OutcomeMetrics(meters));
    }

    @Bean
    DeliveryStore webhooks(Database database, MeterRegistry meters) {
        return new DeliveryStore(database, WebhookWork.SLOTS, meters);
    }

    @Bean
    WebhookWork webhookWork(Settings settings, DeliveryStore webhooks) {
        return new WebhookWork(webhooks, DestinationPolicy.from(settings));
    }

    /** Without it, a poll on a silent connection would hold its slots for minutes. */
    @Bean
    SqsAsyncClientCustomizer boundedCalls() {
        return client -> client.overrideConfiguration(client.overrideConfiguration().toBuilder()
                .apiCallAttemptTimeout(QueueListener.POLL.multipliedBy(2))
                .build());
    }

    @Bean
    QueueListener paymentsListener(
            Settings settings,
            WorkerSettings worker,
            SqsAsyncClient sqs,
            GatewayWork work,
            KeyCheck keyCheck,
            Outbox outbox,
            MeterRegistry meters,
            Traces traces) {
        Slots slots = meters.gauge(
                "payonce.slots.busy.ratio", new Slots(worker.slots(), keyCheck::hasPassed), Slots::busyShare);
        return new QueueListener(
                "PAYONCE_PAYMENTS_QUEUE_URL",
                settings,
                sqs,
                new AttemptRunner(work, outbox, worker.gatewayTimeout(), meters, traces),
                slots,
                meters);
    }

    @Bean
    QueueListener webhooksListener(
            Settings settings,
            SqsAsyncClient sqs,
            WebhookWork work,
            Outbox outbox,
            MeterRegistry meters,
            Traces traces) {
        Slots slots = meters.gauge(
                "payonce.webhook.slots.busy.ratio", new Slots(WebhookWork.SLOTS, () -> true), Slots::busyShare);
        return new QueueListener(
                "PAYONCE_WEBHOOKS_QUEUE_URL",
                settings,
                sqs,
                new AttemptRunner(work, outbox, WebhookWork.TIMEOUT, meters, traces),
                slots,
                meters);
    }
}
