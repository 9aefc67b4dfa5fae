package dev.payonce.bench.textbook;

import dev.payonce.outbox.db.Database;
import dev.payonce.outbox.service.Service;
import dev.payonce.outbox.service.ServiceConfiguration;
import dev.payonce.outbox.service.Settings;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import software.amazon.awssdk.services.sqs.SqsAsyncClient;

/** The textbook's relay. It has no window and no rate limit, which only spares it work. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import(ServiceConfiguration.class)
public class TextbookRelay {
    public static final String THREADS = "TEXTBOOK_RELAY_THREADS";

    public static void main(String[] args) {
        // The worker's properties file is the one on this class path that sets up the SQS client.
        Service.run("worker", TextbookRelay.class);
    }

    @Bean
    ApplicationRunner publisher(Settings settings, Database database, SqsAsyncClient sqs) {
        Publisher publisher = new Publisher(database, sqs, settings.required("PAYONCE_PAYMENTS_QUEUE_URL"));
        return _ -> publisher.start(settings.integer(THREADS, 1, 1, 64));
    }
}
