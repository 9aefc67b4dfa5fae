package dev.payonce.rivals.library;

import dev.payonce.platform.Settings;
import dev.payonce.rivals.Libraries;
import dev.payonce.rivals.Sqs;
import dev.payonce.rivals.Stripe;
import java.util.Map;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.event.TransactionalEventListener;

/** Spring Modulith's event publication registry records each job, and a listener sends it to SQS after the commit. */
@Configuration(proxyBeanMethods = false)
@Import({Sqs.class, ModulithApp.Forwarder.class})
public class ModulithApp {
    private static final Map<String, String> TUNING = Map.of(
            // Its reference warns that completed publications otherwise pile up and slow the registry.
            "spring.modulith.events.completion-mode", "delete",
            "spring.modulith.events.republish-outstanding-events-on-restart", "true",
            "spring.modulith.events.externalization.enabled", "false",
            "spring.modulith.events.jdbc.schema-initialization.enabled", "false");

    public static void main(String[] args) {
        LibraryApp.run(ModulithApp.class, TUNING, Libraries.MODULITH, Libraries.TRANSACTIONS, Libraries.AWS);
    }

    @Bean
    Scheduling scheduling(ApplicationEventPublisher events) {
        return events::publishEvent;
    }

    @Bean
    ApplicationRunner listener(Settings settings, Sqs queue, Charger charger) {
        return _ -> queue.listen(Stripe.slots(settings), charger::chargeAndSettle);
    }

    /** An application module listener without its transaction, which would hold a connection during the send. */
    public static class Forwarder {
        private final Sqs queue;

        Forwarder(Sqs queue) {
            this.queue = queue;
        }

        @Async
        @TransactionalEventListener(id = "sqs")
        public void send(Job job) {
            queue.send(job.json()).join();
        }
    }
}
