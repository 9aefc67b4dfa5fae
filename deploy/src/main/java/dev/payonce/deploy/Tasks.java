package dev.payonce.deploy;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import software.amazon.awscdk.Duration;
import software.amazon.awscdk.services.ec2.IVpc;
import software.amazon.awscdk.services.ec2.SecurityGroup;
import software.amazon.awscdk.services.ec2.SubnetSelection;
import software.amazon.awscdk.services.ec2.SubnetType;
import software.amazon.awscdk.services.ecr.IRepository;
import software.amazon.awscdk.services.ecr.Repository;
import software.amazon.awscdk.services.ecs.AwsLogDriverMode;
import software.amazon.awscdk.services.ecs.AwsLogDriverProps;
import software.amazon.awscdk.services.ecs.CloudMapNamespaceOptions;
import software.amazon.awscdk.services.ecs.Cluster;
import software.amazon.awscdk.services.ecs.ContainerDefinitionOptions;
import software.amazon.awscdk.services.ecs.ContainerImage;
import software.amazon.awscdk.services.ecs.FargateTaskDefinition;
import software.amazon.awscdk.services.ecs.HealthCheck;
import software.amazon.awscdk.services.ecs.LogDriver;
import software.amazon.awscdk.services.logs.LogGroup;
import software.amazon.awscdk.services.logs.RetentionDays;
import software.constructs.Construct;

/** The cluster, and what all its tasks have in common. */
final class Tasks extends Construct {
    static final SubnetSelection SUBNETS =
            SubnetSelection.builder().subnetType(SubnetType.PRIVATE_WITH_EGRESS).build();

    private static final int CPU_UNITS = 1024;

    /** The least that Fargate sells with a whole core. */
    private static final int MEMORY_MIB = 2048;

    /** Twice what a service needs. The JVM sizes its heap from this limit, and does not see the task's. */
    private static final int CONTAINER_MIB = 1024;

    /** A service stops in two phases, its listeners and its web server, and gives each 25 s at most. */
    private static final int STOP_SECONDS = 60;

    private final Cluster cluster;
    private final IRepository repository;
    private final Config.Release release;

    Tasks(Construct scope, IVpc vpc, Config config) {
        super(scope, "Tasks");
        cluster = Cluster.Builder.create(this, "Cluster")
                .vpc(vpc)
                .defaultCloudMapNamespace(CloudMapNamespaceOptions.builder()
                        .name(config.name().toLowerCase(Locale.ROOT) + ".internal")
                        .build())
                .build();
        repository =
                Repository.fromRepositoryName(this, "Images", config.release().repository());
        release = config.release();
        PayonceStack.output(this, "Cluster", cluster.getClusterName());
    }

    Cluster cluster() {
        return cluster;
    }

    /** A task that runs to its end. */
    Task job(String name, String image) {
        return define(name, options(name, image));
    }

    /** A task that is replaced if it stops answering. */
    Task server(String name) {
        HealthCheck check = HealthCheck.builder()
                .command(List.of("CMD", "/app/healthy"))
                .interval(Duration.seconds(10))
                .retries(6)
                .startPeriod(Duration.minutes(2))
                .build();
        return define(name, options(name, name).healthCheck(check));
    }

    private ContainerDefinitionOptions.Builder options(String name, String image) {
        LogGroup logs = LogGroup.Builder.create(this, name + "Logs")
                .retention(RetentionDays.THREE_MONTHS)
                .build();
        return ContainerDefinitionOptions.builder()
                .image(ContainerImage.fromEcrRepository(repository, image + "-" + release.tag()))
                .dockerLabels(Map.of("secrets-version", Integer.toString(release.secretsVersion())))
                .memoryLimitMiB(CONTAINER_MIB)
                .stopTimeout(Duration.seconds(STOP_SECONDS))
                .logging(LogDriver.awsLogs(AwsLogDriverProps.builder()
                        .logGroup(logs)
                        .streamPrefix(name)
                        // Otherwise an outage of CloudWatch would block every thread that logs.
                        .mode(AwsLogDriverMode.NON_BLOCKING)
                        .build()));
    }

    private Task define(String name, ContainerDefinitionOptions.Builder options) {
        FargateTaskDefinition definition = FargateTaskDefinition.Builder.create(this, name)
                .cpu(CPU_UNITS)
                .memoryLimitMiB(MEMORY_MIB)
                .build();
        return new Task(
                definition,
                definition.addContainer(name, options.build()),
                SecurityGroup.Builder.create(this, name + "Group")
                        .vpc(cluster.getVpc())
                        .build());
    }
}
