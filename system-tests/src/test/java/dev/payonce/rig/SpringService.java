package dev.payonce.rig;

import dev.payonce.api.ApiService;
import dev.payonce.platform.startup.ServiceLauncher;
import dev.payonce.relay.OutboxRelay;
import dev.payonce.rig.Rig.Role;
import dev.payonce.worker.PaymentWorker;
import io.awspring.cloud.autoconfigure.sqs.SqsAsyncClientCustomizer;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.Lifecycle;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.context.support.DefaultLifecycleProcessor;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.stereotype.Component;
import software.amazon.awssdk.http.nio.netty.NettyNioAsyncHttpClient;
import software.amazon.awssdk.http.nio.netty.SdkEventLoopGroup;
import software.amazon.awssdk.services.sqs.SqsAsyncClientBuilder;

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

    /** Starts the web server, but neither a relay's loops nor a worker's listeners. */
    @Component(AbstractApplicationContext.LIFECYCLE_PROCESSOR_BEAN_NAME)
    static final class NoLoops extends DefaultLifecycleProcessor {
        @Override
        protected Map<String, Lifecycle> getLifecycleBeans() {
            Map<String, Lifecycle> beans = super.getLifecycleBeans();
            beans.values().removeIf(bean -> bean.getClass().getName().startsWith("dev.payonce."));
            return beans;
        }
    }

    /** The SDK shares one event loop among a JVM's clients, and all that it calls would write to one service's log. */
    static final class OwnEventLoop implements SqsAsyncClientCustomizer {
        @Override
        public void customize(SqsAsyncClientBuilder client) {
            client.httpClientBuilder(NettyNioAsyncHttpClient.builder()
                    .eventLoopGroupBuilder(SdkEventLoopGroup.builder().numberOfThreads(1)));
        }
    }

    private SpringService() {}

    static Service launch(Role role, Map<String, String> variables, boolean loops, Consumer<String> log) {
        return new InJvmService<>(
                () -> builder(role)
                        .environment(new GivenVariables(variables))
                        .properties("management.metrics.use-global-registry=false")
                        .sources(OwnEventLoop.class)
                        .sources(loops ? new Class<?>[0] : new Class<?>[] {NoLoops.class})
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
