package dev.payonce.deploy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import software.amazon.awscdk.Duration;
import software.amazon.awscdk.RemovalPolicy;
import software.amazon.awscdk.services.ec2.IVpc;
import software.amazon.awscdk.services.ec2.InstanceType;
import software.amazon.awscdk.services.ec2.SubnetSelection;
import software.amazon.awscdk.services.ec2.SubnetType;
import software.amazon.awscdk.services.ecs.Secret;
import software.amazon.awscdk.services.rds.ClientPasswordAuthType;
import software.amazon.awscdk.services.rds.Credentials;
import software.amazon.awscdk.services.rds.DatabaseInstance;
import software.amazon.awscdk.services.rds.DatabaseInstanceEngine;
import software.amazon.awscdk.services.rds.DatabaseInstanceReadReplica;
import software.amazon.awscdk.services.rds.DatabaseProxy;
import software.amazon.awscdk.services.rds.DatabaseSecret;
import software.amazon.awscdk.services.rds.IInstanceEngine;
import software.amazon.awscdk.services.rds.ParameterGroup;
import software.amazon.awscdk.services.rds.PostgresEngineVersion;
import software.amazon.awscdk.services.rds.PostgresInstanceEngineProps;
import software.amazon.awscdk.services.rds.ProxyTarget;
import software.amazon.awscdk.services.rds.StorageType;
import software.constructs.Construct;
import software.constructs.IConstruct;

/** The database, its RDS Proxy, the optional replica, and the tasks' access to each. */
final class Postgres extends Construct {
    static final String SERVICE_ROLE = "payonce_service";
    static final SubnetSelection DATA_SUBNETS =
            SubnetSelection.builder().subnetType(SubnetType.PRIVATE_ISOLATED).build();

    private static final String OWNER = "payonce_owner";
    private static final String DATABASE = "payonce";
    private static final int PORT = 5432;
    private static final int BACKUP_DAYS = 35;
    private static final int FIRST_GIB = 100;
    private static final int MAX_GIB = 2000;

    /** The proxy's certificate leads to a public root, which the JDK trusts. */
    private static final String PROXY_TLS = "sslmode=verify-full&sslfactory=org.postgresql.ssl.DefaultJavaSSLFactory";

    /** An instance's certificate leads to a root of RDS's own, which Dockerfile.api puts in this file. */
    private static final String INSTANCE_TLS = "sslmode=verify-full&sslrootcert=/app/rds-roots.pem";

    private final DatabaseSecret owner = secret("Owner", OWNER);
    private final DatabaseSecret service = secret("Service", SERVICE_ROLE);
    private final DatabaseInstance primary;
    private final DatabaseProxy proxy;
    private final Optional<DatabaseInstanceReadReplica> replica;

    Postgres(Construct scope, IVpc vpc, Config.Storage storage) {
        super(scope, "Postgres");
        String version = storage.postgresVersion();
        IInstanceEngine engine = DatabaseInstanceEngine.postgres(PostgresInstanceEngineProps.builder()
                .version(PostgresEngineVersion.of(version, version.replaceFirst("\\..*", "")))
                .build());
        InstanceType type = new InstanceType(storage.instanceType());
        ParameterGroup parameters = ParameterGroup.Builder.create(this, "Parameters")
                .engine(engine)
                .parameters(Map.of(
                        "max_connections", Integer.toString(storage.maxConnections()),
                        "rds.force_ssl", "1",
                        "log_min_duration_statement", "1000",
                        "log_lock_waits", "1",
                        // Parameters, a failed statement and an error's detail can all quote a payment.
                        "log_parameter_max_length", "0",
                        "log_min_error_statement", "panic",
                        "log_error_verbosity", "terse",
                        // Ids are random, so after a checkpoint most payments log whole index pages. With less room,
                        // those would bring on the next checkpoint.
                        "max_wal_size", "16384",
                        // The outbox fills with dead rows faster than the default of a minute clears them.
                        "autovacuum_naptime", "15"))
                .build();
        primary = DatabaseInstance.Builder.create(this, "Primary")
                .engine(engine)
                .instanceType(type)
                .parameterGroup(parameters)
                .vpc(vpc)
                .vpcSubnets(DATA_SUBNETS)
                .port(PORT)
                .databaseName(DATABASE)
                .credentials(Credentials.fromSecret(owner, OWNER))
                .multiAz(true)
                .storageType(StorageType.GP3)
                .allocatedStorage(FIRST_GIB)
                .maxAllocatedStorage(MAX_GIB)
                .storageEncrypted(true)
                .backupRetention(Duration.days(BACKUP_DAYS))
                .deleteAutomatedBackups(false)
                .deletionProtection(true)
                .removalPolicy(RemovalPolicy.RETAIN)
                .cloudwatchLogsExports(List.of("postgresql"))
                .build();
        // A database that outlives the stack is of little use without it.
        owner.applyRemovalPolicy(RemovalPolicy.RETAIN);
        proxy = DatabaseProxy.Builder.create(this, "Proxy")
                .proxyTarget(ProxyTarget.fromInstance(primary))
                .vpc(vpc)
                .vpcSubnets(DATA_SUBNETS)
                .secrets(List.of(service))
                .clientPasswordAuthType(ClientPasswordAuthType.POSTGRES_SCRAM_SHA_256)
                .requireTls(true)
                .maxConnectionsPercent(Config.Storage.PROXY_PERCENT)
                // Less than the services' socket timeout, so that they get an error and keep the connection.
                .borrowTimeout(Duration.seconds(5))
                .build();
        // It takes its encryption and its parameters from the primary.
        replica = storage.replica()
                ? Optional.of(DatabaseInstanceReadReplica.Builder.create(this, "Replica")
                        .sourceDatabaseInstance(primary)
                        .instanceType(type)
                        .vpc(vpc)
                        .vpcSubnets(DATA_SUBNETS)
                        .port(PORT)
                        .storageType(StorageType.GP3)
                        .maxAllocatedStorage(MAX_GIB)
                        .deletionProtection(false)
                        .removalPolicy(RemovalPolicy.DESTROY)
                        .build())
                : Optional.empty();
        PayonceStack.output(this, "Database", primary.getInstanceIdentifier());
        PayonceStack.output(this, "DatabaseProxy", proxy.getDbProxyName());
    }

    void connectThroughProxy(Task task) {
        task.set("PAYONCE_DATABASE_URL", url(SERVICE_ROLE, proxy.getEndpoint(), PROXY_TLS))
                .secret("PAYONCE_DATABASE_PASSWORD", password(service))
                .reach(proxy, PORT);
    }

    /** A replica has the primary's roles, so the password is the same. */
    void connectToAnyReplica(Task task) {
        replica.ifPresent(server -> task.set(
                        "PAYONCE_REPLICA_URL", url(SERVICE_ROLE, server.getDbInstanceEndpointAddress(), INSTANCE_TLS))
                .reach(server, PORT));
    }

    /** Connects directly and not through the proxy, since Flyway keeps state in its session. */
    void connectAsOwner(Task task) {
        task.set("PAYONCE_DATABASE_URL", url(OWNER, primary.getDbInstanceEndpointAddress(), INSTANCE_TLS))
                .secret("PAYONCE_DATABASE_PASSWORD", password(owner))
                .set("PAYONCE_SERVICE_ROLE", SERVICE_ROLE)
                .secret("PAYONCE_SERVICE_ROLE_PASSWORD", password(service))
                .reach(primary, PORT);
    }

    /** Makes the construct wait for the primary with its firewall and its passwords, but not for the proxy. */
    void precede(Construct later) {
        later.getNode().addDependency(primary, owner, service);
    }

    /** It is ready once the proxy can log in, as a role that the migration job makes. */
    IConstruct proxyTarget() {
        return proxy.getNode().findChild("ProxyTargetGroup");
    }

    DatabaseInstance primary() {
        return primary;
    }

    private DatabaseSecret secret(String id, String user) {
        return DatabaseSecret.Builder.create(this, id).username(user).build();
    }

    private static Secret password(DatabaseSecret secret) {
        return Secret.fromSecretsManager(secret, "password");
    }

    private static String url(String user, String host, String tls) {
        return "postgresql://%s@%s:%d/%s?%s".formatted(user, host, PORT, DATABASE, tls);
    }
}
