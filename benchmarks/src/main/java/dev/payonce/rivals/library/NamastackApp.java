package dev.payonce.rivals.library;

import dev.payonce.platform.Settings;
import dev.payonce.rivals.Libraries;
import dev.payonce.rivals.Sqs;
import dev.payonce.rivals.Stripe;
import io.namastack.outbox.Outbox;
import io.namastack.outbox.handler.OutboxRecordMetadata;
import io.namastack.outbox.handler.OutboxTypedHandler;
import java.util.Map;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;

/** Namastack Outbox polls its table and hands each job to SQS. */
@Configuration(proxyBeanMethods = false)
@Import({Sqs.class, NamastackApp.Forwarder.class})
public class NamastackApp {
    public static final String EXECUTORS = "NAMASTACK_EXECUTORS";

    private static final Map<String, String> TUNING = Map.of(
            // The best profile in its tuning guide for this release: virtual threads, and 800 keys every 25 ms.
            "namastack.outbox.polling.batch-size", "800",
            "namastack.outbox.polling.fixed.interval", "25ms",
            "namastack.outbox.processing.executor-concurrency-limit", "${" + EXECUTORS + "}",
            // Each key has one record, so it need not look for earlier ones; and a delete writes less than an update.
            "namastack.outbox.processing.stop-on-first-failure", "false",
            "namastack.outbox.processing.delete-completed-records", "true",
            "namastack.outbox.multicaster.enabled", "false",
            // It is frozen while the others are measured.
            "namastack.outbox.instance.stale-instance-timeout", "24h",
            "namastack.outbox.jdbc.schema-initialization.enabled", "false");

    public static void main(String[] args) {
        LibraryApp.run(NamastackApp.class, TUNING, Libraries.NAMASTACK, Libraries.TRANSACTIONS, Libraries.AWS);
    }

    @Bean
    Scheduling scheduling(Outbox namastack) {
        return job -> namastack.schedule(job, Long.toString(job.seq()));
    }

    @Bean
    ApplicationRunner listener(Settings settings, Sqs queue, Charger charger) {
        return _ -> queue.listen(Stripe.slots(settings), charger::chargeAndSettle);
    }

    public record Forwarder(Sqs queue) implements OutboxTypedHandler<Job> {
        @Override
        public void handle(Job job, OutboxRecordMetadata metadata) {
            queue.send(job.json()).join();
        }
    }
}
