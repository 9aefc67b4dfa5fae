package dev.payonce.rivals.textbook;

import dev.payonce.core.charges.ChargeStore;
import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.platform.Settings;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.startup.ServiceConfiguration;
import dev.payonce.rivals.Libraries;
import dev.payonce.rivals.Sqs;
import dev.payonce.rivals.Stripe;
import dev.payonce.worker.payments.Backoff;
import dev.payonce.worker.payments.ChargeAttempt;
import java.util.List;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** Payonce's attempt with the textbook's claims and writes. It renews no lease, which only spares it work. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({ServiceConfiguration.class, Sqs.class, Stripe.class})
public class TextbookWorker {
    public static void main(String[] args) {
        Libraries.run("worker", List.of(Libraries.AWS), TextbookWorker.class);
    }

    @Bean
    ApplicationRunner listener(Settings settings, Database database, Sqs queue, Gateway gateway) {
        ChargeStore charges = new TextbookCharges(database);
        Backoff backoff = new Backoff(new GatewayHealth());
        return _ -> queue.listen(
                Stripe.slots(settings),
                id -> charges.claim(List.of(Long.valueOf(id)))
                        .forEach(claim ->
                                new ChargeAttempt(charges, gateway, backoff, () -> false, claim.payment()).run()));
    }
}
