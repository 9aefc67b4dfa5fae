package dev.payonce.relay;

import dev.payonce.outbox.GatewayProblems;
import dev.payonce.outbox.Lane;
import dev.payonce.outbox.LaneSwitches;
import dev.payonce.platform.PeriodicTask;
import dev.payonce.platform.Settings;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.startup.ServiceConfiguration;
import dev.payonce.platform.startup.ServiceLauncher;
import dev.payonce.platform.telemetry.CachedGauges;
import dev.payonce.platform.telemetry.Traces;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;

/** Publishes due outbox rows to SQS. Any number may run. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({ServiceConfiguration.class, LaneSwitches.class, GatewayProblems.class})
public class OutboxRelay {
    /** Stripe admits 25 requests a second to each endpoint, and a charge calls two. */
    private static final int DEFAULT_RATE = 40;

    private static final Duration PAYMENTS_IDLE_POLL = Duration.ofMillis(100);
    private static final Duration WEBHOOKS_IDLE_POLL = Duration.ofMillis(400);
    private static final Duration QUEUE_CHECK = Duration.ofSeconds(1);

    public static void main(String[] args) {
        ServiceLauncher.run("relay", OutboxRelay.class);
    }

    record Queues(QueueSender payments, QueueSender webhooks) {}

    @Bean
    Queues queues(Settings settings, SqsAsyncClient sqs, Traces traces) {
        return new Queues(
                QueueSender.open(sqs, settings, "PAYONCE_PAYMENTS_QUEUE_URL", traces),
                QueueSender.open(sqs, settings, "PAYONCE_WEBHOOKS_QUEUE_URL", traces));
    }

    @Bean
    Relay payments(Settings settings, Database database, LaneSwitches switches, Queues queues) {
        switches.configure(settings.integer("PAYONCE_GATEWAY_RATE", DEFAULT_RATE, 0, LaneSwitches.MAX_RATE));
        return new Relay(Lane.payments(database), queues.payments(), PAYMENTS_IDLE_POLL);
    }

    @Bean
    Relay webhooks(Database database, Queues queues) {
        return new Relay(Lane.webhooks(database), queues.webhooks(), WEBHOOKS_IDLE_POLL);
    }

    @Bean
    PeriodicTask queueMonitor(Queues queues, GatewayProblems problems) {
        QueueMonitor monitor = new QueueMonitor(List.of(queues.payments(), queues.webhooks()), problems);
        return new PeriodicTask("report on the queues", Duration.ZERO, QUEUE_CHECK, monitor::check);
    }

    @Bean
    CachedGauges deadLetters(Queues queues, MeterRegistry meters) {
        return new CachedGauges("queue", () -> countDeadLetters(queues), meters);
    }

    private static Map<CachedGauges.Series, Double> countDeadLetters(Queues queues) {
        Map<CachedGauges.Series, Double> counts = new HashMap<>();
        Map.of("payments", queues.payments(), "webhooks", queues.webhooks())
                .forEach((lane, queue) -> queue.deadLetters()
                        .ifPresent(count -> counts.put(
                                CachedGauges.Series.of("payonce.dead.letters", "lane", lane), count.doubleValue())));
        return counts;
    }
}
