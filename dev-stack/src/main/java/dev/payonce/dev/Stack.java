package dev.payonce.dev;

import dev.payonce.dev.parts.Database;
import dev.payonce.dev.parts.Postgres;
import dev.payonce.dev.parts.PostgresBinaries;
import dev.payonce.dev.parts.Programs;
import dev.payonce.dev.parts.Queues;
import dev.payonce.dev.parts.SqsServer;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.Program;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Starts every part of {@code dev}, each as soon as what it needs is ready. */
final class Stack {
    // A terminal sends Ctrl-C to the whole process group, but the parts must stop in order. A JVM leaves an
    // ignored signal ignored. PostgreSQL does not, so it gets a group of its own.
    private static final String[] IGNORE_CTRL_C = {"sh", "-c", "trap '' INT; exec \"$@\"", "sh"};
    private static final List<String> OWN_GROUP =
            PostgresBinaries.MAC ? List.of("perl", "-e", "setpgrp; exec @ARGV") : List.of("setsid");

    private static final String WEBHOOK_SECRET = "PAYONCE_GATEWAY_WEBHOOK_SECRET";

    private final Options options;
    private final DataFolder folder;
    private final Map<String, String> settings;
    private final Supervisor supervisor;
    private final List<CompletableFuture<?>> tasks = new ArrayList<>();
    private final CompletableFuture<Void> firstFailure = new CompletableFuture<>();
    private int nextPort;

    Stack(Options options, DataFolder folder, Map<String, String> settings, Supervisor supervisor) {
        this.options = options;
        this.folder = folder;
        this.settings = settings;
        this.supervisor = supervisor;
        // The first two are the first API's.
        this.nextPort = options.port + 2;
    }

    /** Returns once every part is ready, and throws as soon as one fails. */
    Endpoints start() {
        String apiKey = folder.apiKey(options.apiKey);
        String adminPassword = folder.adminPassword();
        CompletableFuture<Database> database = startDatabase();
        CompletableFuture<Queues> queues = startQueues();
        String webhookSecret = settings.getOrDefault(WEBHOOK_SECRET, folder.gatewayWebhookSecret());
        URI gatewayUrl = startGateway(webhookSecret);
        inBackground(() -> Accounts.ensure(database.join(), "dev", apiKey));

        List<URI> apiUrls = new ArrayList<>();
        for (int n = 1; n <= options.apis; n++) {
            int port = n == 1 ? options.port : nextPort++;
            int admin = n == 1 ? options.port + 1 : nextPort++;
            apiUrls.add(Ports.url(port));
            startService(
                    "api",
                    n,
                    admin,
                    () -> Programs.api(database.join().serviceUrl(), port, admin, adminPassword)
                            .env(WEBHOOK_SECRET, webhookSecret));
        }
        for (int n = 1; n <= options.relays; n++) {
            int admin = nextPort++;
            startService("relay", n, admin, () -> Programs.relay(database.join().serviceUrl(), admin, queues.join()));
        }
        for (int n = 1; n <= options.workers; n++) {
            int admin = nextPort++;
            startService(
                    "worker",
                    n,
                    admin,
                    () -> Programs.worker(database.join().serviceUrl(), admin, queues.join(), gatewayUrl));
        }

        CompletableFuture.anyOf(firstFailure, CompletableFuture.allOf(tasks.toArray(CompletableFuture<?>[]::new)))
                .join();
        return new Endpoints(
                apiUrls,
                apiKey,
                Ports.url(options.port + 1),
                adminPassword,
                gatewayUrl,
                webhookSecret,
                queues.join(),
                database.join());
    }

    private CompletableFuture<Database> startDatabase() {
        String given = options.databaseUrl;
        if (given != null) {
            // Before any process starts, so that a refusal is all there is to read.
            return CompletableFuture.completedFuture(ExternalDatabase.prepare(given));
        }
        int port = nextPort++;
        return resultOf(() -> {
            CompletableFuture<Postgres> postgres = new CompletableFuture<>();
            Function<Consumer<String>, Child> start = log -> {
                postgres.complete(new Postgres(port, folder.path().resolve("postgres"), log, List.of(), OWN_GROUP));
                return postgres.join().child();
            };
            supervisor.keepRunning("postgres", "postgres", null, start);
            return postgres.join().database("payonce");
        });
    }

    private CompletableFuture<Queues> startQueues() {
        Path tags = folder.path().resolve("queue-tags");
        URI given = options.sqsUrl;
        if (given != null) {
            return resultOf(() -> QueueKeeper.start(given, tags, supervisor::isStopping));
        }
        int port = nextPort++;
        return resultOf(() -> {
            Program elasticMq = SqsServer.program(port).prefix(IGNORE_CTRL_C);
            supervisor.keepRunning("sqs", "sqs", null, elasticMq::start);
            return QueueKeeper.start(Ports.url(port), tags, supervisor::isStopping);
        });
    }

    private URI startGateway(String webhookSecret) {
        URI given = options.gatewayUrl;
        if (given != null) {
            return given;
        }
        int port = nextPort++;
        Program simulator = Programs.simulator(port)
                .args("--data", folder.path().resolve("gateway").toString())
                .args(
                        "--webhook-url",
                        Ports.url(options.port) + "/v1/gateway-events/stripe",
                        "--webhook-secret",
                        webhookSecret)
                .prefix(IGNORE_CTRL_C);
        inBackground(() -> supervisor.keepRunning("gateway", "gateway", null, simulator::start));
        return Ports.url(port);
    }

    private void startService(String role, int number, int adminPort, Supplier<Program> awaitProgram) {
        inBackground(() -> {
            Program program = awaitProgram.get().env(settings).prefix(IGNORE_CTRL_C);
            supervisor.keepRunning(role, role + "-" + number, Programs.metricsUrl(adminPort), program::start);
        });
    }

    private void inBackground(Runnable work) {
        track(CompletableFuture.runAsync(work, Thread::startVirtualThread));
    }

    private <T> CompletableFuture<T> resultOf(Supplier<T> work) {
        CompletableFuture<T> result = CompletableFuture.supplyAsync(work, Thread::startVirtualThread);
        track(result);
        return result;
    }

    private void track(CompletableFuture<?> task) {
        tasks.add(task.whenComplete((_, failure) -> {
            if (failure != null) {
                firstFailure.completeExceptionally(failure);
            }
        }));
    }
}
