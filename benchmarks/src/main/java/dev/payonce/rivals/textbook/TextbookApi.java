package dev.payonce.rivals.textbook;

import dev.payonce.api.ApiService;
import dev.payonce.core.payments.Intake;
import dev.payonce.core.payments.Payments;
import dev.payonce.platform.db.Database;
import dev.payonce.rivals.Libraries;
import java.util.List;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Primary;

/** Payonce's API with the textbook's intake. */
@Configuration(proxyBeanMethods = false)
public class TextbookApi {
    public static void main(String[] args) {
        Libraries.run("api", List.of(), ApiService.class, TextbookApi.class);
    }

    @Bean
    @Primary
    Intake textbookIntake(Database database, Payments payments) {
        return new TextbookIntake(database, payments);
    }
}
