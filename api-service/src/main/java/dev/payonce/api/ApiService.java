package dev.payonce.api;

import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.payments.GroupIntake;
import dev.payonce.core.payments.Intake;
import dev.payonce.core.payments.Payments;
import dev.payonce.outbox.db.Database;
import dev.payonce.outbox.service.Service;
import dev.payonce.outbox.service.ServiceConfiguration;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The client API, and the admin API on a second port. It talks only to PostgreSQL. Any number may run. */
@SpringBootApplication(proxyBeanMethods = false, exclude = ErrorMvcAutoConfiguration.class)
@Import(ServiceConfiguration.class)
public class ApiService {
    public static void main(String[] args) {
        Service.run("api", ApiService.class);
    }

    @Bean
    Accounts accounts(Database database) {
        return new Accounts(database);
    }

    @Bean
    Payments payments(Database database) {
        return new Payments(database);
    }

    @Bean
    Intake intake(Database database, Payments payments, MeterRegistry meters) {
        return new GroupIntake(database, payments, meters);
    }
}
