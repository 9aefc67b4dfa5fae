package dev.payonce.api;

import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.batches.BatchReports;
import dev.payonce.core.batches.Batches;
import dev.payonce.core.charges.StatusChecks;
import dev.payonce.core.erasure.CustomerErasures;
import dev.payonce.core.erasure.PaymentErasures;
import dev.payonce.core.events.Events;
import dev.payonce.core.gateway.GatewayEvent;
import dev.payonce.core.gateway.GatewayEventHandler;
import dev.payonce.core.operations.Attention;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.DatabaseMetrics;
import dev.payonce.core.operations.PaymentHistories;
import dev.payonce.core.operations.SentForms;
import dev.payonce.core.operations.Syncs;
import dev.payonce.core.operators.ConsoleSessions;
import dev.payonce.core.operators.Operators;
import dev.payonce.core.operators.WrongPasswords;
import dev.payonce.core.payments.GatewayLimits;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.store.PaymentActions;
import dev.payonce.core.payments.store.PaymentInserts;
import dev.payonce.core.reconciliation.Reconciliations;
import dev.payonce.core.refunds.RefundIntake;
import dev.payonce.core.refunds.Refunds;
import dev.payonce.core.requests.BulkIntake;
import dev.payonce.core.requests.KeySpellings;
import dev.payonce.core.requests.OptionCheck;
import dev.payonce.core.requests.PaymentParser;
import dev.payonce.core.restores.Restores;
import dev.payonce.core.search.PaymentSearch;
import dev.payonce.core.webhooks.DestinationPolicy;
import dev.payonce.core.webhooks.EndpointChanges;
import dev.payonce.core.webhooks.Endpoints;
import dev.payonce.outbox.LaneStatus;
import dev.payonce.outbox.LaneSwitches;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.ReadReplica;
import dev.payonce.platform.startup.ServiceConfiguration;
import dev.payonce.platform.startup.ServiceLauncher;
import dev.payonce.platform.telemetry.CachedGauges;
import dev.payonce.stripe.StripeUnits;
import dev.payonce.stripe.StripeWebhooks;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.webmvc.autoconfigure.error.ErrorMvcAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The client API and, on a second port, the console and admin API. It uses only PostgreSQL. Any number may run. */
@SpringBootApplication(proxyBeanMethods = false, exclude = ErrorMvcAutoConfiguration.class)
@Import({
    ServiceConfiguration.class,
    Outbox.class,
    LaneSwitches.class,
    LaneStatus.class,
    Accounts.class,
    Payments.class,
    PaymentInserts.class,
    KeySpellings.class,
    PaymentParser.class,
    OptionCheck.class,
    BulkIntake.class,
    GatewayEventHandler.class,
    PaymentActions.class,
    Batches.class,
    BatchReports.class,
    RefundIntake.class,
    Refunds.class,
    StatusChecks.class,
    Syncs.class,
    SentForms.class,
    Events.class,
    Endpoints.class,
    EndpointChanges.class,
    PaymentErasures.class,
    CustomerErasures.class,
    Reconciliations.class,
    Restores.class,
    PaymentSearch.class,
    PaymentHistories.class,
    Attention.class,
    AuditLog.class,
    Operators.class,
    WrongPasswords.class,
    ConsoleSessions.class
})
public class ApiService {
    public static void main(String[] args) {
        ServiceLauncher.run("api", ApiService.class);
    }

    @Bean
    GatewayLimits gatewayLimits() {
        return StripeUnits.LIMITS;
    }

    @Bean
    GatewayEvent.Reader gatewayEventReader(Database database) {
        return new StripeWebhooks(database::now);
    }

    @Bean
    ReadReplica replica(Settings settings, Database primary, MeterRegistry meters) {
        String url = settings.text("PAYONCE_REPLICA_URL", "");
        try {
            return url.isEmpty() ? ReadReplica.primaryOnly(primary) : ReadReplica.at(url, primary, meters);
        } catch (IllegalArgumentException e) {
            throw StartupException.unusable("database", "PAYONCE_REPLICA_URL", e);
        }
    }

    @Bean
    DestinationPolicy destinations(Settings settings) {
        return DestinationPolicy.from(settings);
    }

    /** The API reports the backlog, because the relay or the workers may be what has died. */
    @Bean
    CachedGauges databaseGauges(Database database, MeterRegistry meters) {
        return new CachedGauges("database", new DatabaseMetrics(database)::read, meters);
    }
}
