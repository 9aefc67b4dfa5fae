package dev.payonce.deploy;

import java.util.List;
import software.amazon.awscdk.CfnOutput;
import software.amazon.awscdk.Stack;
import software.amazon.awscdk.StackProps;
import software.amazon.awscdk.services.ec2.SubnetConfiguration;
import software.amazon.awscdk.services.ec2.SubnetType;
import software.amazon.awscdk.services.ec2.Vpc;
import software.amazon.awscdk.services.ecs.FargateService;
import software.constructs.Construct;

/** All of Payonce. It names no account and no region, so synthesis looks nothing up. */
final class PayonceStack extends Stack {
    PayonceStack(Construct scope, Config config) {
        super(
                scope,
                config.name(),
                StackProps.builder()
                        .analyticsReporting(false)
                        .terminationProtection(true)
                        .build());
        Vpc vpc = Vpc.Builder.create(this, "Vpc")
                .maxAzs(2)
                .subnetConfiguration(List.of(
                        subnets("balancer", SubnetType.PUBLIC),
                        subnets("tasks", SubnetType.PRIVATE_WITH_EGRESS),
                        subnets("data", SubnetType.PRIVATE_ISOLATED)))
                .build();
        Postgres postgres = new Postgres(this, vpc, config.storage());
        Queues queues = Queues.create(this);
        Tasks tasks = new Tasks(this, vpc, config);
        Migration migration = new Migration(this, tasks, postgres, config);
        Services services = new Services(this, tasks, postgres, config);

        FargateService api = services.api();
        LoadBalancer.expose(this, vpc, api, config.existing().certificate());
        migration.precede(postgres.proxyTarget());
        for (FargateService service : List.of(api, services.relay(queues), services.worker(queues))) {
            migration.precede(service);
            service.getNode().addDependency(postgres.proxyTarget());
        }

        Alarms alarms = new Alarms(this, config, postgres, queues);
        if (config.scheduledReconciliation()) {
            migration.precede(new ScheduledReconciliation(this, tasks, postgres, alarms.topic(), config));
        }
    }

    static void output(Construct scope, String name, String value) {
        CfnOutput.Builder.create(scope, name + "Output").key(name).value(value).build();
    }

    private static SubnetConfiguration subnets(String name, SubnetType type) {
        return SubnetConfiguration.builder().name(name).subnetType(type).build();
    }
}
