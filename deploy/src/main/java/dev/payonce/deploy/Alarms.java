package dev.payonce.deploy;

import java.util.List;
import java.util.Map;
import software.amazon.awscdk.Aws;
import software.amazon.awscdk.Duration;
import software.amazon.awscdk.services.cloudwatch.Alarm;
import software.amazon.awscdk.services.cloudwatch.ComparisonOperator;
import software.amazon.awscdk.services.cloudwatch.IMetric;
import software.amazon.awscdk.services.cloudwatch.Metric;
import software.amazon.awscdk.services.cloudwatch.MetricOptions;
import software.amazon.awscdk.services.cloudwatch.TreatMissingData;
import software.amazon.awscdk.services.cloudwatch.actions.SnsAction;
import software.amazon.awscdk.services.iam.PolicyStatement;
import software.amazon.awscdk.services.iam.ServicePrincipal;
import software.amazon.awscdk.services.logs.FilterPattern;
import software.amazon.awscdk.services.logs.IFilterPattern;
import software.amazon.awscdk.services.logs.ILogGroup;
import software.amazon.awscdk.services.logs.LogGroup;
import software.amazon.awscdk.services.logs.LogRetention;
import software.amazon.awscdk.services.logs.MetricFilter;
import software.amazon.awscdk.services.logs.RetentionDays;
import software.amazon.awscdk.services.rds.DatabaseInstance;
import software.amazon.awscdk.services.sns.ITopic;
import software.amazon.awscdk.services.sns.Topic;
import software.constructs.Construct;

/** The CloudWatch alarms. Each notifies one SNS topic when it starts and when it ends. */
final class Alarms extends Construct {
    private static final Duration PERIOD = Duration.minutes(1);

    private final Topic topic = new Topic(this, "Topic");

    Alarms(Construct scope, Config config, Postgres postgres, Queues queues) {
        super(scope, "Alarms");
        // Any policy on a topic replaces the default one, which is what would let CloudWatch in.
        topic.addToResourcePolicy(PolicyStatement.Builder.create()
                .principals(List.of(new ServicePrincipal("cloudwatch.amazonaws.com")))
                .actions(List.of("sns:Publish"))
                .resources(List.of(topic.getTopicArn()))
                .conditions(Map.of("StringEquals", Map.of("aws:SourceAccount", Aws.ACCOUNT_ID)))
                .build());
        PayonceStack.output(this, "AlarmTopic", topic.getTopicArn());
        onDatabase(config, postgres.primary());
        onWork(config, queues);
        onGateway(config);
    }

    /** One of the metrics that the services print. */
    static Metric published(Config config, String name, String statistic) {
        return Metric.Builder.create()
                .namespace(config.metricNamespace())
                .metricName(name)
                .statistic(statistic)
                .period(PERIOD)
                .build();
    }

    ITopic topic() {
        return topic;
    }

    private void onDatabase(Config config, DatabaseInstance database) {
        add(above(
                        "Connections",
                        database.metricDatabaseConnections(highest()),
                        0.9 * config.storage().connectionBudget(),
                        5)
                .alarmDescription("The database has over 90% of its budget of connections open."));
        add(above("LockWaits", published(config, "LockWaits", "Average"), 5, 3)
                .alarmDescription("More than five sessions keep waiting for locks."));

        // RDS makes the group with its first line. This makes it at once, so that filters can be put on it.
        LogRetention log = LogRetention.Builder.create(this, "PostgresLog")
                .logGroupName("/aws/rds/instance/" + database.getInstanceIdentifier() + "/postgresql")
                .retention(RetentionDays.THREE_MONTHS)
                .build();
        ILogGroup lines = LogGroup.fromLogGroupArn(this, "PostgresLines", log.getLogGroupArn());
        add(above("Deadlocks", count(config, "Deadlocks", lines, FilterPattern.allTerms("deadlock detected")), 0, 1)
                .alarmDescription("PostgreSQL has broken a deadlock."));
        // A statement that the timeout ends logs no duration.
        add(above(
                        "SlowQueries",
                        count(config, "SlowQueries", lines, FilterPattern.anyTerm("duration:", "statement timeout")),
                        5,
                        3)
                .alarmDescription("More than five statements a minute take over a second."));
    }

    private void onWork(Config config, Queues queues) {
        add(above("OldestDue", published(config, "OldestDueSeconds", "Maximum"), 120, 3)
                .treatMissingData(TreatMissingData.BREACHING)
                .alarmDescription("Urgent work has been due for two minutes, or no API can read the database."));
        add(above("WorkersFull", published(config, "WorkerBusyShare", "Average"), 0.8, 10)
                .treatMissingData(TreatMissingData.BREACHING)
                .alarmDescription("Over 80% of the workers' slots are busy, or no worker runs."));
        add(above("BooksDiffer", published(config, "ReconciliationFindings", "Maximum"), 0, 1)
                .alarmDescription("A reconciliation has findings that nobody has resolved."));
        for (Queues.QueuePair pair : queues.pairs()) {
            add(above(
                            pair.name() + "DeadLetters",
                            pair.dead().metricApproximateNumberOfMessagesVisible(highest()),
                            0,
                            1)
                    .alarmDescription("A dead-letter queue holds messages."));
            // A backlog that fits the relay's window is all in the queue, and so has no oldest due row.
            add(above(pair.name() + "Stalled", pair.queue().metricApproximateAgeOfOldestMessage(highest()), 120, 3)
                    .alarmDescription("No worker has taken a message for two minutes."));
        }
    }

    private void onGateway(Config config) {
        add(above("GatewayDown", published(config, "GatewayDown", "Minimum"), 0, 2)
                .alarmDescription("The gateway's status has been down for two minutes. Its last_error says why."));
        add(above("GatewayListForbidden", published(config, "GatewayListForbidden", "Maximum"), 0, 1)
                .alarmDescription("The gateway's key may not read events."));
        // An ordinary failover is checked within seconds, so no whole minute has a minimum of 1.
        add(above("RestoreChecking", published(config, "RestoreChecking", "Minimum"), 0, 2)
                .alarmDescription("Money is held, because the check for lost commits has not finished."));
        add(above("RestoreHeld", published(config, "RestoreHeld", "Maximum"), 0, 1)
                .alarmDescription("The database has lost commits, and payments wait for an operator to release them."));
        add(above("RefundsAwaitOperator", published(config, "RefundsAwaitingOperator", "Maximum"), 0, 1)
                .alarmDescription("A refund may or may not have been made, and only an operator may send it again."));
    }

    private Metric count(Config config, String name, ILogGroup lines, IFilterPattern pattern) {
        MetricFilter.Builder.create(this, name + "Filter")
                .logGroup(lines)
                .filterPattern(pattern)
                .metricNamespace(config.metricNamespace())
                .metricName(name)
                .build();
        return published(config, name, "Sum");
    }

    private Alarm.Builder above(String id, IMetric metric, double threshold, int minutes) {
        return Alarm.Builder.create(this, id)
                .metric(metric)
                .comparisonOperator(ComparisonOperator.GREATER_THAN_THRESHOLD)
                .threshold(threshold)
                .evaluationPeriods(minutes)
                .treatMissingData(TreatMissingData.NOT_BREACHING);
    }

    private void add(Alarm.Builder builder) {
        Alarm alarm = builder.build();
        alarm.addAlarmAction(new SnsAction(topic));
        alarm.addOkAction(new SnsAction(topic));
    }

    private static MetricOptions highest() {
        return MetricOptions.builder().statistic("Maximum").period(PERIOD).build();
    }
}
