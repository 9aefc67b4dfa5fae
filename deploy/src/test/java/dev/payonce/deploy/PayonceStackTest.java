package dev.payonce.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awscdk.App;
import software.amazon.awscdk.CfnResource;
import software.amazon.awscdk.Stack;
import tools.jackson.databind.JsonNode;

class PayonceStackTest {
    private static final List<String> SERVICES = List.of("api", "relay", "worker");
    private static final Synthesis PLAIN = Synthesis.of(Map.of());
    private static final Synthesis FULL = Synthesis.of(Map.of(
            "replica",
            true,
            "redis",
            "true",
            "scheduledReconciliation",
            true,
            "trustedProxies",
            "10.0.0.0/24",
            "oidcIssuer",
            "https://login.example.com",
            "oidcClientId",
            "console",
            "oidcClientSecretArn",
            "arn:aws:secretsmanager:us-east-1:111111111111:secret:oidc-cccccc",
            "gatewayWebhookSecretArn",
            "arn:aws:secretsmanager:us-east-1:111111111111:secret:stripe-webhook-bbbbbb"));

    @ParameterizedTest
    @ValueSource(strings = {"api", "relay", "worker", "migrate", "reconcile"})
    void aTaskIsGivenOnlyVariablesThatItReadsAndAllThatItRequires(String task) {
        Source source = Source.of(task);

        assertThat(FULL.variables(task).keySet())
                .isSubsetOf(source.variables())
                .containsAll(source.requiredVariables());
    }

    @Test
    void singleSignOnIsOffUnlessAllItsKeysAreGiven() {
        assertThat(PLAIN.variables("api").keySet()).noneMatch(name -> name.contains("OIDC"));
        assertThat(FULL.variables("api"))
                .containsEntry("PAYONCE_OIDC_ISSUER", "https://login.example.com")
                .containsKeys("PAYONCE_OIDC_CLIENT_ID", "PAYONCE_OIDC_CLIENT_SECRET", "PAYONCE_TRUSTED_PROXIES");
        assertThatThrownBy(() -> Synthesis.of(Map.of("oidcClientId", "console")))
                .hasMessageStartingWith("Set oidcIssuer");
    }

    @Test
    void oneProgramsVariablesAreNotTakenForAnothers() {
        assertThat(Source.of("api").variables())
                .doesNotContain("PAYONCE_GATEWAY_KEY", "PAYONCE_SERVICE_ROLE", "PAYONCE_PAYMENTS_QUEUE_URL");
        assertThat(Source.of("reconcile").variables()).doesNotContain("PAYONCE_DATABASE_POOL_SIZE");
    }

    @Test
    void theInternetReachesOnlyTheClientPortAndOnlyOverHttps() {
        FULL.template()
                .hasResourceProperties(
                        "AWS::ElasticLoadBalancingV2::Listener", Map.of("Port", 443, "Protocol", "HTTPS"));
        FULL.template().resourceCountIs("AWS::ElasticLoadBalancingV2::Listener", 1);
        assertThat(FULL.service("api").findValuesAsString("ContainerPort")).containsExactly("8080");
        assertThat(FULL.variables("api")).containsEntry("PAYONCE_PORT", "8080");
        assertThat(FULL.resources().findValuesAsString("AssignPublicIp")).containsOnly("DISABLED");
        assertThat(FULL.firewall())
                .containsExactlyInAnyOrder(
                        "0.0.0.0/0 > LoadBalancerSecurityGroup:443",
                        "LoadBalancerSecurityGroup > TasksapiGroup:8080",
                        "LoadBalancerSecurityGroup > TasksapiGroup:8081",
                        "ServicesOperators > TasksapiGroup:8081",
                        "ServicesOperators > TasksrelayGroup:8081",
                        "ServicesOperators > TasksworkerGroup:8081",
                        "TasksapiGroup > PostgresProxyProxySecurityGroup:5432",
                        "TasksrelayGroup > PostgresProxyProxySecurityGroup:5432",
                        "TasksworkerGroup > PostgresProxyProxySecurityGroup:5432",
                        "TasksreconcileGroup > PostgresProxyProxySecurityGroup:5432",
                        "PostgresProxyProxySecurityGroup > PostgresPrimarySecurityGroup:PostgresPrimary",
                        "TasksmigrateGroup > PostgresPrimarySecurityGroup:5432",
                        "TasksapiGroup > PostgresReplicaSecurityGroup:5432",
                        "TasksworkerGroup > ServicesRedisGroup:6379");
    }

    @Test
    void theDatabaseIsDurableAndTheServicesReachItThroughTheProxy() {
        PLAIN.template()
                .hasResource(
                        "AWS::RDS::DBInstance",
                        Map.of(
                                "DeletionPolicy",
                                "Retain",
                                "Properties",
                                Map.of(
                                        "MultiAZ",
                                        true,
                                        "StorageEncrypted",
                                        true,
                                        "BackupRetentionPeriod",
                                        35,
                                        "DeletionProtection",
                                        true,
                                        "PubliclyAccessible",
                                        false)));
        PLAIN.template().hasResourceProperties("AWS::RDS::DBProxy", Map.of("RequireTLS", true));
        assertThat(SERVICES)
                .allSatisfy(service -> assertThat(PLAIN.variables(service).get("PAYONCE_DATABASE_URL"))
                        .startsWith("postgresql://payonce_service@PostgresProxy:5432/payonce?sslmode=verify-full"));
        assertThat(PLAIN.variables("migrate").get("PAYONCE_DATABASE_URL"))
                .startsWith("postgresql://payonce_owner@PostgresPrimary:5432/payonce?");
    }

    @Test
    void everyDatabaseConnectionVerifiesTheServerWithRootsThatItsImageHolds() throws IOException {
        String roots = "/app/rds-roots.pem";

        assertThat(List.of("api", "relay", "worker", "reconcile"))
                .allSatisfy(task -> assertThat(FULL.variables(task).get("PAYONCE_DATABASE_URL"))
                        .endsWith("?sslmode=verify-full&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory"));
        assertThat(List.of(
                        FULL.variables("migrate").get("PAYONCE_DATABASE_URL"),
                        FULL.variables("api").get("PAYONCE_REPLICA_URL")))
                .allMatch(url -> url.endsWith("?sslmode=verify-full&sslrootcert=" + roots));
        assertThat(Files.readAllLines(Path.of("..", "Dockerfile.api")))
                .anyMatch(line -> line.startsWith("ADD ") && line.endsWith(" " + roots));
    }

    @Test
    void queuesAreEncryptedAndEachHasADeadLetterQueue() {
        FULL.template().allResourcesProperties("AWS::SQS::Queue", Map.of("SqsManagedSseEnabled", true));
        assertThat(FULL.properties("AWS::SQS::Queue"))
                .hasSize(4)
                .filteredOn(queue -> queue.has("RedrivePolicy"))
                .hasSize(2);
    }

    @Test
    void eachProgramMayDoOnlyWhatItNeeds() {
        assertThat(List.of("api", "migrate", "reconcile"))
                .allSatisfy(task ->
                        assertThat(FULL.permissions(task, "TaskRoleArn")).isEmpty());
        assertThat(FULL.permissions("relay", "TaskRoleArn"))
                .containsExactlyInAnyOrderElementsOf(onBothLanes(
                        "sqs:SendMessage on %s", "sqs:GetQueueAttributes on %s", "sqs:GetQueueAttributes on %sDead"));
        assertThat(FULL.permissions("worker", "TaskRoleArn"))
                .containsExactlyInAnyOrderElementsOf(onBothLanes(
                        "sqs:ReceiveMessage on %s",
                        "sqs:DeleteMessage on %s",
                        "sqs:ChangeMessageVisibility on %s",
                        "sqs:TagQueue on Payments",
                        "sqs:ListQueueTags on Payments",
                        "sqs:GetQueueAttributes on %s"));
    }

    @Test
    void eachSecretReachesOnlyThoseWhoNeedIt() {
        assertThat(secrets("api"))
                .containsExactlyInAnyOrder(
                        "PostgresService", "ServicesAdminPassword", "stripe-webhook-bbbbbb", "oidc-cccccc");
        assertThat(secrets("relay")).containsExactly("PostgresService");
        assertThat(secrets("reconcile")).containsExactly("PostgresService");
        assertThat(secrets("worker")).containsExactlyInAnyOrder("PostgresService", "stripe-key-aaaaaa");
        assertThat(secrets("migrate")).containsExactlyInAnyOrder("PostgresService", "PostgresOwner");
    }

    @Test
    void nothingRollsUntilTheMigrationHasFinished() {
        String migration = FULL.all("Custom::Migration").keySet().iterator().next();

        assertThat(Stream.of("AWS::ECS::Service", "AWS::Events::Rule")
                        .flatMap(type -> FULL.all(type).values().stream()))
                .hasSize(5)
                .allSatisfy(later -> assertThat(
                                later.path("DependsOn").valueStream().map(JsonNode::asString))
                        .contains(migration));
        assertThat(FULL.resources()
                        .path(FULL.only("Custom::Migration")
                                .at("/Task/taskDefinition/Ref")
                                .asString())
                        .path("Properties"))
                .isEqualTo(FULL.task("migrate"));
        assertThat(FULL.container("migrate").path("Image").toString()).contains("/payonce:migrate-1.0.0");
    }

    @Test
    void theProxyIsConnectedAfterTheMigrationHasMadeItsRoleAndBeforeTheServicesStart() {
        var migration = FULL.all("Custom::Migration").entrySet().iterator().next();
        var target =
                FULL.all("AWS::RDS::DBProxyTargetGroup").entrySet().iterator().next();

        assertThat(migration.getValue().path("DependsOn").toString())
                .contains("PostgresPrimary")
                .doesNotContain(target.getKey());
        assertThat(target.getValue().path("DependsOn").toString()).contains(migration.getKey());
        assertThat(FULL.all("AWS::ECS::Service").values())
                .allSatisfy(service ->
                        assertThat(service.path("DependsOn").toString()).contains(target.getKey()));
    }

    @Test
    void aNewVersionOfTheSecretsReplacesTheJobAndEveryService() {
        Synthesis rotated = Synthesis.of(Map.of("secretsVersion", 2));

        assertThat(List.of("migrate", "api", "relay", "worker"))
                .allSatisfy(name -> assertThat(rotated.task(name)).isNotEqualTo(PLAIN.task(name)));
    }

    @Test
    void theBudgetHoldsForTheNumbersInTheTemplate() {
        int workers = FULL.only("AWS::ApplicationAutoScaling::ScalableTarget")
                .path("MaxCapacity")
                .asInt();
        int connections = SERVICES.stream()
                .mapToInt(name -> FULL.service(name).path("DesiredCount").asInt(workers)
                        * FULL.service(name)
                                .at("/DeploymentConfiguration/MaximumPercent")
                                .asInt()
                        / 100
                        * Integer.parseInt(FULL.variables(name).get("PAYONCE_DATABASE_POOL_SIZE")))
                .sum();
        int budget = FULL.only("AWS::RDS::DBParameterGroup")
                        .at("/Parameters/max_connections")
                        .asInt()
                * FULL.only("AWS::RDS::DBProxyTargetGroup")
                        .at("/ConnectionPoolConfigurationInfo/MaxConnectionsPercent")
                        .asInt()
                / 100;

        assertThat(List.of(connections, budget)).containsExactly(240, 320);
        assertThatThrownBy(() -> Synthesis.of(Map.of("maxWorkers", 17))).hasMessageContaining("the budget is 320");
    }

    @Test
    void timeoutsFitTheServicesOwn() {
        Source api = Source.of("api");
        int idle = FULL.only("AWS::ElasticLoadBalancingV2::LoadBalancer")
                .path("LoadBalancerAttributes")
                .valueStream()
                .filter(attribute -> attribute.path("Key").asString().equals("idle_timeout.timeout_seconds"))
                .findAny()
                .orElseThrow()
                .path("Value")
                .asInt();

        assertThat(idle).isLessThan(api.seconds("server.tomcat.keep-alive-timeout"));
        assertThat(SERVICES)
                .allSatisfy(name -> assertThat(
                                FULL.container(name).path("StopTimeout").asInt())
                        .isGreaterThan(2 * api.seconds("spring.lifecycle.timeout-per-shutdown-phase")));
    }

    @Test
    void workersScaleOnTheBusyShareThatTheyPublish() {
        JsonNode metric =
                FULL.only("AWS::ApplicationAutoScaling::ScalingPolicy").findPath("CustomizedMetricSpecification");

        assertThat(metric.path("MetricName").asString()).isEqualTo("WorkerBusyShare");
        assertThat(metric.path("Namespace").asString())
                .isEqualTo(FULL.variables("worker").get("PAYONCE_CLOUDWATCH_NAMESPACE"));
        assertThat(FULL.service("worker").has("DesiredCount")).isFalse();
    }

    @Test
    void everyAlarmTellsTheTopicAndWatchesAMetricThatSomethingPublishes() {
        Set<String> published = new HashSet<>(Source.of("api").matches("new Metric\\(\\s*\"(\\w+)\""));
        PLAIN.properties("AWS::Logs::MetricFilter")
                .forEach(filter -> published.addAll(filter.findValuesAsString("MetricName")));
        String namespace = PLAIN.variables("api").get("PAYONCE_CLOUDWATCH_NAMESPACE");

        assertThat(PLAIN.all("AWS::CloudWatch::Alarm").keySet())
                .map(id -> Synthesis.withoutHash(id).replace("Alarms", ""))
                .contains(
                        "Connections",
                        "LockWaits",
                        "Deadlocks",
                        "SlowQueries",
                        "OldestDue",
                        "PaymentsDeadLetters",
                        "WebhooksDeadLetters");
        assertThat(PLAIN.properties("AWS::CloudWatch::Alarm"))
                .allMatch(alarm -> alarm.path("AlarmActions").size() == 1)
                .filteredOn(alarm -> !alarm.path("Namespace").asString().startsWith("AWS/"))
                .allMatch(alarm -> alarm.path("Namespace").asString().equals(namespace))
                .map(alarm -> alarm.path("MetricName").asString())
                .containsExactlyInAnyOrderElementsOf(published);
    }

    @Test
    void optionalPartsExistOnlyWhenAskedFor() {
        List<String> types = List.of("AWS::RDS::DBInstance", "AWS::ElastiCache::ReplicationGroup", "AWS::Events::Rule");

        assertThat(types).map(type -> PLAIN.all(type).size()).containsExactly(1, 0, 0);
        assertThat(types).map(type -> FULL.all(type).size()).containsExactly(2, 1, 2);
        assertThat(FULL.variables("api").get("PAYONCE_REPLICA_URL")).contains("@PostgresReplica:");
        assertThat(FULL.variables("worker")).containsEntry("PAYONCE_REDIS_URL", "rediss://ServicesRedisCache:6379");
    }

    @Test
    void aStoppedStackRunsNoTaskAndMigratesWhenItStartsAgain() {
        Synthesis stopped = Synthesis.of(Map.of("stopped", "true", "scheduledReconciliation", true));

        assertThat(SERVICES)
                .map(name -> stopped.service(name).path("DesiredCount").asInt(-1))
                .containsOnly(0);
        assertThat(stopped.only("AWS::ApplicationAutoScaling::ScalableTarget")
                        .path("MaxCapacity")
                        .asInt())
                .isZero();
        assertThat(stopped.properties("AWS::Events::Rule"))
                .filteredOn(rule -> rule.has("ScheduleExpression"))
                .map(rule -> rule.path("State").asString())
                .containsExactly("DISABLED");
        // The same resource with another value is an update, which runs the job. A new one would run it while stopping.
        assertThat(stopped.all("Custom::Migration").keySet())
                .isEqualTo(PLAIN.all("Custom::Migration").keySet());
        assertThat(List.of(stopped, PLAIN))
                .map(stack -> stack.only("Custom::Migration").path("Stopped").asString())
                .containsExactly("true", "false");
    }

    @Test
    void theValidatorIsOn() {
        App app = Synthesis.app(Map.of());
        CfnResource.Builder.create(new Stack(app, "Bad"), "Queue")
                .type("AWS::SQS::Queue")
                .properties(Map.of("NoSuchProperty", 1))
                .build();

        assertThatThrownBy(app::synth).hasMessageStartingWith("ValidationFailed");
    }

    private static List<String> secrets(String task) {
        return FULL.permissions(task, "ExecutionRoleArn").stream()
                .filter(permission -> permission.startsWith("secretsmanager:GetSecretValue on "))
                .map(permission -> permission.replaceFirst(".*[ :]", ""))
                .toList();
    }

    private static List<String> onBothLanes(String... permissions) {
        return Stream.of(permissions)
                .flatMap(each -> Stream.of("Payments", "Webhooks").map(lane -> each.replace("%s", lane)))
                .distinct()
                .toList();
    }
}
