package dev.payonce.rivals;

import com.zaxxer.hikari.HikariDataSource;
import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.GatewayCallMetrics;
import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.core.restores.DeploymentId;
import dev.payonce.platform.Settings;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.telemetry.Traces;
import dev.payonce.stripe.StripeGateway;
import dev.payonce.stripe.StripeSettings;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.SQLException;
import java.time.Duration;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** What a rival's worker takes from Payonce's: the Stripe adapter, with a connection for each slot. */
@Configuration(proxyBeanMethods = false)
public class Stripe {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** The most payments that are at the gateway at once. */
    public static int slots(Settings settings) {
        return settings.integer("PAYONCE_WORKER_SLOTS", 1000, 1, 10_000);
    }

    @Bean
    Gateway stripeGateway(Settings settings, Database database, MeterRegistry meters, Traces traces) {
        return new StripeGateway(
                new StripeSettings(
                        settings.required("PAYONCE_GATEWAY_URL"), settings.required("PAYONCE_GATEWAY_KEY"), TIMEOUT),
                slots(settings),
                new GatewayHealth(),
                new GatewayCallMetrics(meters, traces),
                new DeploymentId(database)::id);
    }

    /** Every slot may be queueing for the database, and Payonce's short wait would fail some of them. */
    @Bean
    InitializingBean longerPoolTimeout(Database database) throws SQLException {
        HikariDataSource pool = database.dataSource().unwrap(HikariDataSource.class);
        return () -> pool.setConnectionTimeout(TIMEOUT.toMillis());
    }
}
