package dev.payonce.bench.textbook;

import dev.payonce.api.ApiService;
import dev.payonce.core.payments.Intake;
import dev.payonce.core.payments.Payments;
import dev.payonce.outbox.db.Database;
import dev.payonce.outbox.service.Service;
import io.awspring.cloud.autoconfigure.core.AwsAutoConfiguration;
import io.awspring.cloud.autoconfigure.core.CredentialsProviderAutoConfiguration;
import io.awspring.cloud.autoconfigure.core.RegionProviderAutoConfiguration;
import io.awspring.cloud.autoconfigure.sqs.SqsAutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;

/** Payonce's API with the textbook's intake. The worker's libraries share its class path, and must stay asleep. */
@Configuration(proxyBeanMethods = false)
@EnableAutoConfiguration(
        exclude = {
            AwsAutoConfiguration.class,
            CredentialsProviderAutoConfiguration.class,
            RegionProviderAutoConfiguration.class,
            SqsAutoConfiguration.class
        })
public class TextbookApi {
    public static void main(String[] args) {
        Service.run("api", ApiService.class, TextbookApi.class);
    }

    @Bean
    @Primary
    Intake textbookIntake(Database database, Payments payments) {
        return new TextbookIntake(database, payments);
    }
}
