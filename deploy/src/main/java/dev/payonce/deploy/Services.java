package dev.payonce.deploy;

import java.util.List;
import software.amazon.awscdk.Duration;
import software.amazon.awscdk.services.applicationautoscaling.EnableScalingProps;
import software.amazon.awscdk.services.ec2.Port;
import software.amazon.awscdk.services.ec2.SecurityGroup;
import software.amazon.awscdk.services.ecs.CloudMapOptions;
import software.amazon.awscdk.services.ecs.DeploymentCircuitBreaker;
import software.amazon.awscdk.services.ecs.FargateService;
import software.amazon.awscdk.services.ecs.PortMapping;
import software.amazon.awscdk.services.ecs.Secret;
import software.amazon.awscdk.services.ecs.TrackCustomMetricProps;
import software.amazon.awscdk.services.secretsmanager.SecretStringGenerator;
import software.constructs.Construct;

/** The API, the relay and the worker. */
final class Services extends Construct {
    static final int CLIENT_PORT = 8080;
    static final int ADMIN_PORT = 8081;

    /** Leaves room for a burst while new workers start. */
    private static final double TARGET_BUSY_SHARE = 0.6;

    private final Tasks tasks;
    private final Postgres postgres;
    private final Config config;

    /** A member of this security group, such as a bastion or Prometheus, may reach the admin ports. */
    private final SecurityGroup operators;

    Services(Construct scope, Tasks tasks, Postgres postgres, Config config) {
        super(scope, "Services");
        this.tasks = tasks;
        this.postgres = postgres;
        this.config = config;
        operators = SecurityGroup.Builder.create(this, "Operators")
                .vpc(tasks.cluster().getVpc())
                .build();
        PayonceStack.output(this, "OperatorsGroup", operators.getSecurityGroupId());
    }

    FargateService api() {
        Fleet.Size size = config.fleet().api();
        var password = software.amazon.awscdk.services.secretsmanager.Secret.Builder.create(this, "AdminPassword")
                .generateSecretString(
                        SecretStringGenerator.builder().excludePunctuation(true).build())
                .build();
        PayonceStack.output(this, "AdminPassword", password.getSecretArn());
        Task task = task("api", size)
                .set("PAYONCE_PORT", CLIENT_PORT)
                .set("PAYONCE_CLOUDWATCH_NAMESPACE", config.metricNamespace())
                .set("PAYONCE_ADMIN_USER", "admin")
                .secret("PAYONCE_ADMIN_PASSWORD", Secret.fromSecretsManager(password));
        config.existing()
                .gatewayWebhookSecret()
                .ifPresent(arn -> task.secret("PAYONCE_GATEWAY_WEBHOOK_SECRET", existing("GatewayWebhookSecret", arn)));
        config.adminPort().trustedProxies().ifPresent(networks -> task.set("PAYONCE_TRUSTED_PROXIES", networks));
        config.adminPort().singleSignOn().ifPresent(provider -> {
            task.set("PAYONCE_OIDC_ISSUER", provider.issuer());
            task.set("PAYONCE_OIDC_CLIENT_ID", provider.clientId());
            task.secret("PAYONCE_OIDC_CLIENT_SECRET", existing("OidcClientSecret", provider.clientSecret()));
        });
        postgres.connectToAnyReplica(task);
        task.container()
                .addPortMappings(
                        PortMapping.builder().containerPort(CLIENT_PORT).build());
        return service("api", task)
                .desiredCount(config.running(size.tasks()))
                .healthCheckGracePeriod(Duration.minutes(2))
                .build();
    }

    FargateService relay(Queues queues) {
        Fleet.Size size = config.fleet().relay();
        Task task = task("relay", size).set("PAYONCE_GATEWAY_RATE", config.gatewayRate());
        queues.connectSender(task);
        return service("relay", task).desiredCount(config.running(size.tasks())).build();
    }

    FargateService worker(Queues queues) {
        Fleet fleet = config.fleet();
        Task task = task("worker", fleet.worker())
                .set("PAYONCE_WORKER_SLOTS", fleet.workerSlots())
                .set("PAYONCE_CLOUDWATCH_NAMESPACE", config.metricNamespace())
                .secret(
                        "PAYONCE_GATEWAY_KEY",
                        existing("GatewayKey", config.existing().gatewayKey()));
        queues.connectReceiver(task);
        if (config.storage().redis()) {
            new Redis(this, tasks.cluster().getVpc()).connect(task);
        }
        // Otherwise with no count, so that a deploy keeps the one that scaling has reached.
        FargateService.Builder builder = service("worker", task);
        FargateService worker = (config.stopped() ? builder.desiredCount(0) : builder).build();
        worker.autoScaleTaskCount(EnableScalingProps.builder()
                        .minCapacity(config.running(fleet.minWorkers()))
                        .maxCapacity(config.running(fleet.worker().tasks()))
                        .build())
                .scaleToTrackCustomMetric(
                        "Busy",
                        TrackCustomMetricProps.builder()
                                .metric(Alarms.published(config, "WorkerBusyShare", "Average"))
                                .targetValue(TARGET_BUSY_SHARE)
                                .scaleOutCooldown(Duration.minutes(1))
                                .scaleInCooldown(Duration.minutes(5))
                                .build());
        return worker;
    }

    private Task task(String name, Fleet.Size size) {
        Task task =
                tasks.server(name).set("PAYONCE_ADMIN_PORT", ADMIN_PORT).set("PAYONCE_DATABASE_POOL_SIZE", size.pool());
        postgres.connectThroughProxy(task);
        task.group().getConnections().allowFrom(operators, Port.tcp(ADMIN_PORT));
        return task;
    }

    private FargateService.Builder service(String name, Task task) {
        return FargateService.Builder.create(this, name)
                .cluster(tasks.cluster())
                .serviceName(name)
                .taskDefinition(task.definition())
                .securityGroups(List.of(task.group()))
                .vpcSubnets(Tasks.SUBNETS)
                .minHealthyPercent(100)
                .maxHealthyPercent(100 * Fleet.SURGE)
                .circuitBreaker(
                        DeploymentCircuitBreaker.builder().rollback(true).build())
                .cloudMapOptions(CloudMapOptions.builder()
                        .name(name)
                        .dnsTtl(Duration.seconds(10))
                        .build());
    }

    private Secret existing(String id, String arn) {
        return Secret.fromSecretsManager(
                software.amazon.awscdk.services.secretsmanager.Secret.fromSecretCompleteArn(this, id, arn));
    }
}
