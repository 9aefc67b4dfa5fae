package dev.payonce.api;

import dev.payonce.core.metrics.DatabaseMetrics;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.telemetry.CachedGauges;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The API reports the backlog, because a relay or a worker that has died is the usual reason to ask about it. */
@Configuration(proxyBeanMethods = false)
class DatabaseGauges {
    @Bean
    CachedGauges census(Database database, MeterRegistry meters) {
        return new CachedGauges("database", new DatabaseMetrics(database)::read, meters);
    }
}
