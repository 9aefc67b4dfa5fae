package dev.payonce.chaos;

import dev.payonce.dev.process.StackException;
import dev.payonce.rig.Await;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Node;
import dev.payonce.rig.Rig;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.SqsProxy;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;

/** A kind of fault. Each one picks its target, is injected, lasts a while and is undone. */
enum FaultKind {
    KILL_API,
    KILL_RELAY,
    KILL_WORKER,
    FREEZE_API,
    FREEZE_RELAY,
    FREEZE_WORKER,
    KILL_POSTGRES,
    CUT_DATABASE_CONNECTIONS,
    SILENCE_DATABASE_CONNECTIONS,
    CUT_OFF_SQS,
    SCRAMBLE_SQS,
    PURGE_QUEUE,
    GARBLE_GATEWAY,
    FORGET_GATEWAY_KEYS,
    RESTORE_DATABASE,
    KEEP_INTENTS_PROCESSING,
    SWAP_API_KEY,
    PAUSE;

    /** The gateway account that a swapped key opens. Nothing may ever be made there. */
    static final String OTHER_ACCOUNT = "other";

    /** Some freezes outlast a lease of 10 s, and some do not. */
    private static final int MAX_FREEZE_MILLIS = 14_000;

    private static final int MAX_OUTAGE_MILLIS = 4000;
    private static final Duration MAX_WAIT_FOR_A_CHARGE = Duration.ofSeconds(8);

    /** Each is an answer, and when the request takes effect. */
    private static final List<String> BAD_ANSWERS = List.of(
            "reset apply",
            "reset skip",
            "reset late",
            "empty_200 apply",
            "html_502 apply",
            "html_502 late",
            "stored_500 apply",
            "stored_500 skip",
            "stored_500 late",
            "429 skip",
            "lock_timeout_429 skip",
            "401 skip",
            "409 skip",
            "hang apply",
            "stalled_body apply");

    /** One fault, ready to run. Faults with the same target run one after another. */
    record PlannedFault(Object target, String what, Runnable action) {}

    /** Draws everything from the random source now, so that the seed alone decides it. */
    PlannedFault plan(FaultTargets targets, Random random) {
        Rig rig = targets.rig;
        Duration outage = Duration.ofMillis(random.nextInt(500, MAX_OUTAGE_MILLIS));
        return switch (this) {
            case KILL_API -> kill(pick(rig.nodes(Role.API), random));
            case KILL_RELAY -> kill(pick(rig.nodes(Role.RELAY), random));
            case KILL_WORKER -> kill(pick(rig.nodes(Role.WORKER), random));
            case FREEZE_API -> freeze(pick(rig.nodes(Role.API), random), random);
            case FREEZE_RELAY -> freeze(pick(rig.nodes(Role.RELAY), random), random);
            case FREEZE_WORKER -> freeze(pick(rig.nodes(Role.WORKER), random), random);
            case KILL_POSTGRES ->
                lasting(rig.postgres(), "kill PostgreSQL", rig.postgres()::kill, outage, rig.postgres()::start);
            case CUT_DATABASE_CONNECTIONS -> {
                Node node = pick(rig.nodes(), random);
                yield new PlannedFault(node, "cut the database connections of " + node, node.database()::cut);
            }
            case SILENCE_DATABASE_CONNECTIONS -> {
                Node node = pick(rig.nodes(), random);
                yield new PlannedFault(node, "silence the database connections of " + node, node.database()::silence);
            }
            case CUT_OFF_SQS -> lasting(rig.sqs(), "cut off SQS", rig.sqsProxy()::goAway, outage, rig.sqsProxy()::heal);
            case SCRAMBLE_SQS ->
                lasting(
                        rig.sqs(),
                        "duplicate, reorder, delay and fail messages",
                        () -> scramble(rig.sqsProxy()),
                        outage,
                        rig.sqsProxy()::heal);
            case PURGE_QUEUE ->
                new PlannedFault(
                        rig.sqs(),
                        "purge the queue",
                        () -> rig.purge(rig.sqs().queues().payments()));
            case GARBLE_GATEWAY -> garble(rig.gateway(), random.nextInt(1_000_000), outage.multipliedBy(3));
            case FORGET_GATEWAY_KEYS ->
                new PlannedFault(this, "make the gateway forget its keys", rig.gateway()::forgetKeysExceptOfNewRefunds);
            case RESTORE_DATABASE ->
                new PlannedFault(
                        rig.postgres(),
                        "back up the database, go on, and put the backup back",
                        () -> restore(targets, outage));
            case KEEP_INTENTS_PROCESSING -> {
                int seed = random.nextInt(1_000_000);
                yield new PlannedFault(
                        this,
                        "keep some intents processing",
                        () -> targets.processing.delayConfirms(outage.multipliedBy(2), seed));
            }
            case SWAP_API_KEY -> {
                Node worker = pick(rig.nodes(Role.WORKER), random);
                yield lasting(
                        worker,
                        "run " + worker + " with another account's key",
                        () -> restart(worker.runWith(Map.of("PAYONCE_GATEWAY_KEY", Gateway.keyOf(OTHER_ACCOUNT)))),
                        outage,
                        () -> restart(worker.runWith(Map.of())));
            }
            case PAUSE -> {
                boolean onlyBulk = random.nextBoolean();
                yield lasting(
                        this,
                        onlyBulk ? "pause bulk payments" : "pause all payments",
                        () -> targets.operator.pause(onlyBulk),
                        outage,
                        targets.operator::resume);
            }
        };
    }

    private static PlannedFault kill(Node node) {
        return new PlannedFault(node, "kill " + node, () -> {
            node.process().kill();
            restart(node);
        });
    }

    /** As an orchestrator would: a service does not start while its database or queue is away. */
    private static void restart(Node node) {
        Await.until(node + " is back", Duration.ofMinutes(3), () -> {
            try {
                node.start();
                return true;
            } catch (StackException notYet) {
                return false;
            }
        });
    }

    /** The services run on and are told nothing. Clients repeat their requests by themselves. */
    private static void restore(FaultTargets targets, Duration time) {
        Gateway gateway = targets.rig.gateway();
        targets.lostPeriods.lose(() -> {
            targets.rig.backUp();
            // The backup restarts the database, and nothing is charged until a worker has checked it.
            targets.operator.awaitDatabaseCheck();
            // Bounded, since another fault may be holding up every charge.
            Instant limit = Instant.now().plus(MAX_WAIT_FOR_A_CHARGE);
            int confirms = gateway.count("confirm");
            Await.until(
                    "there is a charge to lose",
                    () -> gateway.count("confirm") > confirms || Instant.now().isAfter(limit));
            Await.pause(time);
            gateway.forgetKeysExceptOfNewRefunds();
            targets.rig.restore();
            gateway.forgetKeysExceptOfNewRefunds();
        });
        targets.awaitCancels();
        targets.operator.releaseRestore();
    }

    private static PlannedFault freeze(Node node, Random random) {
        Duration time = Duration.ofMillis(random.nextInt(1000, MAX_FREEZE_MILLIS));
        return lasting(
                node,
                "freeze " + node,
                () -> node.process().freeze(),
                time,
                () -> node.process().thaw());
    }

    private static void scramble(SqsProxy proxy) {
        proxy.duplicateAndReorder();
        proxy.delay(Duration.ofMillis(200));
        proxy.failEntries(20);
    }

    private static PlannedFault garble(Gateway gateway, int seed, Duration time) {
        List<Fault> faults = new ArrayList<>();
        Runnable inject = () -> BAD_ANSWERS.forEach(answer -> {
            String[] parts = answer.split(" ", 2);
            faults.add(gateway.fault(
                    "any",
                    "answer",
                    parts[0],
                    "effect",
                    parts[1],
                    "late_ms",
                    2000,
                    "probability",
                    0.03,
                    "seed",
                    seed + faults.size()));
        });
        return lasting(
                gateway, "garble a third of the gateway's answers", inject, time, () -> faults.forEach(Fault::remove));
    }

    private static PlannedFault lasting(Object target, String what, Runnable inject, Duration time, Runnable undo) {
        return new PlannedFault(target, "%s for %.1f s".formatted(what, time.toMillis() / 1000.0), () -> {
            inject.run();
            Await.pause(time);
            undo.run();
        });
    }

    private static Node pick(List<Node> nodes, Random random) {
        return nodes.get(random.nextInt(nodes.size()));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
