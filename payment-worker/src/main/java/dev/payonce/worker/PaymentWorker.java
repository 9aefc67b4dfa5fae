package dev.payonce.worker;

import dev.payonce.core.charges.Charges;
import dev.payonce.core.charges.GroupCharges;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.db.Database;
import dev.payonce.outbox.service.Service;
import dev.payonce.outbox.service.ServiceConfiguration;
import dev.payonce.outbox.service.Settings;
import dev.payonce.worker.gateway.Gateway;
import dev.payonce.worker.stripe.StripeGateway;
import io.awspring.cloud.autoconfigure.sqs.SqsAsyncClientCustomizer;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;

/** Claims payments from SQS and charges them at the gateway. Any number may run. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(ServiceConfiguration.class)
public class PaymentWorker {
    public static void main(String[] args) {
        Service.run("worker", PaymentWorker.class);
    }

    @Bean
    WorkerSettings workerSettings(Settings settings) {
        return WorkerSettings.from(settings);
    }

    @Bean
    Gateway gateway(WorkerSettings settings) {
        return new StripeGateway(
                settings.gatewayUrl(), settings.gatewayKey(), settings.gatewayTimeout(), settings.slots());
    }

    @Bean
    Charges charges(WorkerSettings settings, Database database, MeterRegistry meters) {
        return new GroupCharges(database, settings.slots(), meters);
    }

    @Bean
    Attempts attempts(WorkerSettings settings, Charges charges, Outbox outbox, Gateway gateway, MeterRegistry meters) {
        return new Attempts(charges, outbox, gateway, settings.gatewayTimeout(), meters);
    }

    /** Without it, a poll on a silent connection would hold its slots for minutes. */
    @Bean
    SqsAsyncClientCustomizer boundedCalls() {
        return client -> client.overrideConfiguration(client.overrideConfiguration().toBuilder()
                .apiCallAttemptTimeout(Listener.POLL.multipliedBy(2))
                .build());
    }

    @Bean
    Listener listener(WorkerSettings settings, SqsAsyncClient sqs, Attempts attempts, MeterRegistry meters) {
        return new Listener(settings, sqs, attempts, meters);
    }
}
