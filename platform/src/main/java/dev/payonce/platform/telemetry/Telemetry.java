package dev.payonce.platform.telemetry;

import ch.qos.logback.classic.Logger;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.metrics.micrometer.MicrometerMetricsTrackerFactory;
import dev.payonce.platform.PeriodicTask;
import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import dev.payonce.platform.db.Database;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.SQLException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Wires the metrics, traces and log filter of every service. */
@Configuration(proxyBeanMethods = false)
public class Telemetry {
    private final String service;

    Telemetry(@Value("${spring.application.name}") String service, Settings settings) {
        this.service = service;
        // This only validates the variable. service.properties applies it, before anything is logged.
        if (!settings.text("PAYONCE_LOG_FORMAT", "json").matches("json|text")) {
            throw new StartupException("PAYONCE_LOG_FORMAT must be json or text.");
        }
    }

    @Bean
    PeriodicTask repeatedLogLines() {
        RepeatedLogFilter filter =
                RepeatedLogFilter.install((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME), System::nanoTime);
        return new PeriodicTask("count repeated log lines", Duration.ofSeconds(2), filter::summarize);
    }

    @Bean
    Traces traces(Settings settings) {
        return Traces.open(settings, service);
    }

    @Bean
    @Nullable
    PeriodicTask cloudWatch(Settings settings, MeterRegistry meters) {
        return CloudWatch.start(settings, meters);
    }

    @Bean
    InitializingBean processMeters(Database database, MeterRegistry meters) throws SQLException {
        HikariDataSource pool = database.dataSource().unwrap(HikariDataSource.class);
        return () -> {
            pool.setMetricsTrackerFactory(new MicrometerMetricsTrackerFactory(meters));
            Gauge.builder("payonce.running", () -> 1).tag("role", service).register(meters);
        };
    }
}
