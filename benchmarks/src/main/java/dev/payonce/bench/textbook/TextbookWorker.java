package dev.payonce.bench.textbook;

import dev.payonce.core.charges.Charges;
import dev.payonce.outbox.db.Database;
import dev.payonce.outbox.service.Service;
import dev.payonce.worker.PaymentWorker;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;

/** Payonce's worker with the textbook's claims and writes. */
@Configuration(proxyBeanMethods = false)
public class TextbookWorker {
    public static void main(String[] args) {
        Service.run("worker", PaymentWorker.class, TextbookWorker.class);
    }

    @Bean
    @Primary
    Charges textbookCharges(Database database) {
        return new TextbookCharges(database);
    }
}
