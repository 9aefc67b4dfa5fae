package dev.payonce.relay;

import dev.payonce.outbox.Lane;
import dev.payonce.outbox.db.Database;
import dev.payonce.outbox.service.Service;
import dev.payonce.outbox.service.ServiceConfiguration;
import dev.payonce.outbox.service.Settings;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;

/** Publishes due outbox rows to SQS. Any number may run. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(ServiceConfiguration.class)
public class OutboxRelay {
    /** Stripe admits 25 requests a second to each endpoint, and a charge calls two. */
    private static final int DEFAULT_RATE = 40;

    public static void main(String[] args) {
        Service.run("relay", OutboxRelay.class);
    }

    @Bean
    Relay relay(Settings settings, Database database, SqsAsyncClient sqs) {
        Lane lane = new Lane(database, settings.integer("PAYONCE_GATEWAY_RATE", DEFAULT_RATE, 0, 1_000_000));
        return new Relay(lane, Queue.open(sqs, settings.required("PAYONCE_PAYMENTS_QUEUE_URL")));
    }
}
