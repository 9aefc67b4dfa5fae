package dev.payonce.deploy;

import java.util.List;
import software.amazon.awscdk.Duration;
import software.amazon.awscdk.services.ec2.IVpc;
import software.amazon.awscdk.services.ec2.Port;
import software.amazon.awscdk.services.ecs.FargateService;
import software.amazon.awscdk.services.elasticloadbalancingv2.AddApplicationTargetsProps;
import software.amazon.awscdk.services.elasticloadbalancingv2.ApplicationListener;
import software.amazon.awscdk.services.elasticloadbalancingv2.ApplicationLoadBalancer;
import software.amazon.awscdk.services.elasticloadbalancingv2.ApplicationProtocol;
import software.amazon.awscdk.services.elasticloadbalancingv2.BaseApplicationListenerProps;
import software.amazon.awscdk.services.elasticloadbalancingv2.HealthCheck;
import software.amazon.awscdk.services.elasticloadbalancingv2.ListenerCertificate;
import software.amazon.awscdk.services.elasticloadbalancingv2.SslPolicy;
import software.constructs.Construct;

/** The only way in from the internet: HTTPS, to the API's client port. */
final class LoadBalancer {
    /** More than the 30 s of {@code Prefer: wait}, and less than the API's keep-alive. */
    private static final int IDLE_SECONDS = 60;

    /** Long enough for a request that waits with {@code Prefer: wait}. */
    private static final int DRAIN_SECONDS = 40;

    private LoadBalancer() {}

    static void expose(Construct scope, IVpc vpc, FargateService api, String certificateArn) {
        ApplicationLoadBalancer balancer = ApplicationLoadBalancer.Builder.create(scope, "LoadBalancer")
                .vpc(vpc)
                .internetFacing(true)
                .idleTimeout(Duration.seconds(IDLE_SECONDS))
                .dropInvalidHeaderFields(true)
                .build();
        ApplicationListener https = balancer.addListener(
                "Https",
                BaseApplicationListenerProps.builder()
                        .protocol(ApplicationProtocol.HTTPS)
                        .sslPolicy(SslPolicy.RECOMMENDED_TLS)
                        .certificates(List.of(ListenerCertificate.fromArn(certificateArn)))
                        .build());
        https.addTargets(
                "Api",
                AddApplicationTargetsProps.builder()
                        .protocol(ApplicationProtocol.HTTP)
                        .port(Services.CLIENT_PORT)
                        .targets(List.of(api))
                        .deregistrationDelay(Duration.seconds(DRAIN_SECONDS))
                        // The admin port answers however busy the client port is. No listener leads to it.
                        .healthCheck(HealthCheck.builder()
                                .port(Integer.toString(Services.ADMIN_PORT))
                                .path("/actuator/health/readiness")
                                .interval(Duration.seconds(10))
                                .healthyThresholdCount(2)
                                .build())
                        .build());
        api.getConnections().allowFrom(balancer, Port.tcp(Services.ADMIN_PORT), "Health checks");
        PayonceStack.output(scope, "LoadBalancer", balancer.getLoadBalancerDnsName());
    }
}
