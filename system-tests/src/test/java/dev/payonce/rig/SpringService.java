package dev.payonce.rig;

import dev.payonce.api.ApiService;
import dev.payonce.platform.startup.ServiceLauncher;
import dev.payonce.relay.OutboxRelay;
import dev.payonce.rig.Rig.Role;
import dev.payonce.worker.PaymentWorker;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.core.env.StandardEnvironment;

/** Starts a service's Spring context as its main method does, but with variables that the test gives. */
final class SpringService {
    private static final class GivenVariables extends StandardEnvironment {
        private final Map<String, Object> variables;

        GivenVariables(Map<String, String> variables) {
            // The superclass's constructor reads them.
            this.variables = Map.copyOf(variables);
            super();
        }

        @Override
        public Map<String, Object> getSystemEnvironment() {
            return variables;
        }
    }

    private SpringService() {}

    static Service launch(Role role, Map<String, String> variables, Consumer<String> log) {
        return new InJvmService<>(
                () -> builder(role)
                        .environment(new GivenVariables(variables))
                        .properties("management.metrics.use-global-registry=false")
                        .registerShutdownHook(false)
                        .run(),
                log);
    }

    private static SpringApplicationBuilder builder(Role role) {
        return switch (role) {
            // The API's own class path has no SQS client.
            case API ->
                ServiceLauncher.builder("api", ApiService.class).properties("spring.cloud.aws.sqs.enabled=false");
            case RELAY -> ServiceLauncher.builder("relay", OutboxRelay.class);
            case WORKER -> ServiceLauncher.builder("worker", PaymentWorker.class);
        };
    }
}
