package dev.payonce.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import software.amazon.awscdk.ArnComponents;
import software.amazon.awscdk.CustomResource;
import software.amazon.awscdk.Duration;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.customresources.Provider;
import software.amazon.awscdk.services.ec2.SelectedSubnets;
import software.amazon.awscdk.services.ecs.Cluster;
import software.amazon.awscdk.services.iam.PolicyStatement;
import software.amazon.awscdk.services.lambda.Code;
import software.amazon.awscdk.services.lambda.Function;
import software.amazon.awscdk.services.lambda.Runtime;
import software.constructs.Construct;
import software.constructs.IConstruct;

/** Runs the migration job as one task during a deploy, and fails the deploy unless it succeeds. */
final class Migration extends Construct {
    private final CustomResource finished;

    Migration(Construct scope, Tasks tasks, Postgres postgres, Config config) {
        super(scope, "Migration");
        Task task = tasks.job("migrate", "migrate");
        postgres.connectAsOwner(task);
        Cluster cluster = tasks.cluster();
        Function start = handler("start");
        Function isComplete = handler("isComplete");
        // Any revision, because a policy that changed with each release might not be in force when it is needed.
        String revisions = Stack.of(this)
                .formatArn(ArnComponents.builder()
                        .service("ecs")
                        .resource("task-definition")
                        .resourceName(task.definition().getFamily() + ":*")
                        .build());
        start.addToRolePolicy(PolicyStatement.Builder.create()
                .actions(List.of("ecs:RunTask"))
                .resources(List.of(revisions))
                .build());
        task.role().grantPassRole(start.getGrantPrincipal());
        task.definition().obtainExecutionRole().grantPassRole(start.getGrantPrincipal());
        isComplete.addToRolePolicy(PolicyStatement.Builder.create()
                .actions(List.of("ecs:DescribeTasks"))
                .resources(List.of(cluster.arnForTasks("*")))
                .build());
        Provider provider = Provider.Builder.create(this, "Provider")
                .onEventHandler(start)
                .isCompleteHandler(isComplete)
                .queryInterval(Duration.seconds(10))
                // CloudFormation waits for an hour at most.
                .totalTimeout(Duration.minutes(55))
                .build();

        SelectedSubnets subnets = cluster.getVpc().selectSubnets(Tasks.SUBNETS);
        Map<String, Object> request = Map.of(
                "cluster", cluster.getClusterArn(),
                "taskDefinition", task.definition().getTaskDefinitionArn(),
                "launchType", "FARGATE",
                "networkConfiguration",
                        Map.of(
                                "awsvpcConfiguration",
                                Map.of(
                                        "subnets",
                                        subnets.getSubnetIds(),
                                        "securityGroups",
                                        List.of(task.group().getSecurityGroupId()))));
        // It runs whenever a property changes: a release makes a new task definition, and a start clears the flag.
        finished = CustomResource.Builder.create(this, "Finished")
                .resourceType("Custom::Migration")
                .serviceToken(provider.getServiceToken())
                .properties(Map.of("Task", request, "Stopped", config.stopped()))
                .build();
        // CloudFormation cannot see that the task needs its role's policy, a route out and the database's firewall.
        finished.getNode().addDependency(task.definition(), subnets.getInternetConnectivityEstablished());
        postgres.precede(finished);
    }

    /** Makes CloudFormation leave the construct unchanged until the job has succeeded. */
    void precede(IConstruct later) {
        later.getNode().addDependency(finished);
    }

    private Function handler(String name) {
        try (InputStream script = requireNonNull(Migration.class.getResourceAsStream("/run-task.js"))) {
            return Function.Builder.create(this, name)
                    .runtime(Runtime.NODEJS_24_X)
                    .code(Code.fromInline(new String(script.readAllBytes(), UTF_8)))
                    .handler("index." + name)
                    .timeout(Duration.minutes(1))
                    .build();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
