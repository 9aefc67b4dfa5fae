package dev.payonce.deploy;

import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The operator's settings. The constructor refuses a fleet that could use up the database's connections.
 *
 * @param stopped no task runs, so that the database can be replaced or its tables rewritten
 */
record Config(
        String name,
        Release release,
        ExistingResources existing,
        AdminPort adminPort,
        Fleet fleet,
        Storage storage,
        int gatewayRate,
        boolean scheduledReconciliation,
        boolean stopped) {
    private static final String SECRET = "arn:[\\w-]+:secretsmanager:[\\w-]+:\\d{12}:secret:.+-\\w{6}";
    private static final String SECRET_RULE = "a secret's whole ARN";

    /**
     * The images are {@code ROLE-TAG} in one ECR repository.
     *
     * @param secretsVersion a change of it runs the migration job and replaces every task, so that all read the secrets
     */
    record Release(String repository, String tag, int secretsVersion) {}

    /** The ARNs of what exists before the stack does. */
    record ExistingResources(String certificate, String gatewayKey, Optional<String> gatewayWebhookSecret) {}

    /** How operators reach the console. */
    record AdminPort(Optional<SingleSignOn> singleSignOn, Optional<String> trustedProxies) {}

    /** @param clientSecret the ARN of a secret */
    record SingleSignOn(String issuer, String clientId, String clientSecret) {}

    record Storage(String postgresVersion, String instanceType, int maxConnections, boolean replica, boolean redis) {
        /** The rest is for the migration job, for people and for RDS itself. */
        static final int PROXY_PERCENT = 80;

        int connectionBudget() {
            return maxConnections * PROXY_PERCENT / 100;
        }
    }

    Config {
        if (fleet.connections() > storage.connectionBudget()) {
            throw new IllegalArgumentException(
                    ("The tasks can open %d connections (%s), and the budget is %d, which is %d%% of"
                                    + " maxConnections. Lower a number of tasks or a pool size, or raise maxConnections.")
                            .formatted(
                                    fleet.connections(),
                                    fleet.formula(),
                                    storage.connectionBudget(),
                                    Storage.PROXY_PERCENT));
        }
    }

    static Config read(Function<String, @Nullable Object> values) {
        Context context = new Context(values);
        return new Config(
                context.optional("name", "[A-Za-z][A-Za-z0-9]{0,19}", "up to 20 letters and digits")
                        .orElse("Payonce"),
                new Release(
                        context.optional("repository", "[a-z0-9._/-]+", "an ECR repository's name")
                                .orElse("payonce"),
                        context.required("release", "[\\w.-]{1,100}", "the end of the images' tags"),
                        context.integer("secretsVersion", 1, 1, 1_000_000)),
                new ExistingResources(
                        context.required("certificateArn", "arn:[\\w-]+:acm:.+", "an ACM certificate's ARN"),
                        context.required("gatewayKeyArn", SECRET, SECRET_RULE),
                        context.optional("gatewayWebhookSecretArn", SECRET, SECRET_RULE)),
                new AdminPort(
                        singleSignOn(context),
                        context.optional("trustedProxies", "[\\p{XDigit}.:/, ]+", "IP addresses or networks")),
                Fleet.read(context),
                new Storage(
                        context.optional("postgresVersion", "\\d+(\\.\\d+)?", "a version such as 18")
                                .orElse("18"),
                        context.optional("databaseInstance", "\\w+\\.\\w+", "a type such as m7g.large")
                                .orElse("m7g.large"),
                        context.integer("maxConnections", 400, 100, 5000),
                        context.flag("replica"),
                        context.flag("redis")),
                context.integer("gatewayRate", 40, 0, 1_000_000),
                context.flag("scheduledReconciliation"),
                context.flag("stopped"));
    }

    /** Any of its three keys asks for the other two. */
    private static Optional<SingleSignOn> singleSignOn(Context context) {
        return Stream.of("oidcIssuer", "oidcClientId", "oidcClientSecretArn")
                .flatMap(key -> context.optional(key, ".+", "one line").stream())
                .findAny()
                .map(_ -> new SingleSignOn(
                        context.required("oidcIssuer", "https://\\S+", "the provider's https URL"),
                        context.required("oidcClientId", "\\S+", "the client's id at the provider"),
                        context.required("oidcClientSecretArn", SECRET, SECRET_RULE)));
    }

    /** How many tasks run where this many are wanted. */
    int running(int tasks) {
        return stopped ? 0 : tasks;
    }

    String metricNamespace() {
        return "Payonce/" + name;
    }
}
