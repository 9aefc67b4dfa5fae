package dev.payonce.rivals.library;

import dev.payonce.api.ApiService;
import dev.payonce.core.payments.Intake;
import dev.payonce.core.payments.Payments;
import dev.payonce.platform.db.Database;
import dev.payonce.rivals.Libraries;
import dev.payonce.rivals.Stripe;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * A rival that is built on a library: Payonce's API and the charging in one process, which is the fewest. It knows no
 * pause, rate, schedule or lease, which only spares it work.
 */
@Configuration(proxyBeanMethods = false)
@Import({Stripe.class, Charger.class})
class LibraryApp {
    static void run(Class<?> rival, Map<String, String> tuning, String... libraries) {
        tuning.forEach(System::setProperty);
        Libraries.run("api", List.of(libraries), ApiService.class, LibraryApp.class, rival);
    }

    @Bean(destroyMethod = "")
    DataSource dataSource(Database database) {
        return database.dataSource();
    }

    @Bean
    JdbcTemplate jdbcTemplate(DataSource source) {
        return new JdbcTemplate(source);
    }

    @Bean
    PlatformTransactionManager transactionManager(DataSource source) {
        return new JdbcTransactionManager(source);
    }

    @Bean
    @Primary
    Intake libraryIntake(
            JdbcTemplate jdbc, PlatformTransactionManager transactions, Scheduling scheduling, Payments payments) {
        return new LibraryIntake(jdbc, new TransactionTemplate(transactions), scheduling, payments);
    }
}
