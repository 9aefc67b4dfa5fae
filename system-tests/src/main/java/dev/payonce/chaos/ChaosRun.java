package dev.payonce.chaos;

import dev.payonce.chaos.FaultKind.PlannedFault;
import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Rig;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Posts payments in slices, and injects one fault in the middle of each, so that every fault meets work in flight. */
final class ChaosRun {
    private static final int PAYMENTS_PER_FAULT = 350;
    private static final String END_REFUNDS_QUIET_TIME = """
            update refund set marked_at = marked_at - interval '1 hour'
            where seq in (select seq from refund where round_closed and marked_at > now() - interval '1 hour' for update skip locked)""";

    private static final String END_WEBHOOK_WAITS = """
            update outbox set due_at = now()
            where id in (select id from outbox where kind = 'webhook' and state = 'waiting' and due_at > now() for update skip locked)""";

    /** Stripe's webhook ends these waits, unless the API was away for it. */
    private static final String END_PROCESSING_WAITS = """
            update outbox set due_at = now()
            where id in (select id from outbox where state = 'waiting' and due_at > now()
                           and id in (select seq from payment where gateway_reference = any(string_to_array(?, ',')))
                         for update skip locked)""";

    private static final String REFUNDS_THAT_WAIT_FOR_A_PERSON =
            "select count(*) from refund where status = 'unknown' and round_closed and may_complete_late";

    private static final int LOOK_AHEAD = 4;
    private static final int CLIENTS = 64;
    private static final int GATEWAY_MILLIS = 100;
    private static final Duration MIN_GAP = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final List<String> CURRENCIES = List.of("USD", "JPY", "KWD", "ISK", "MGA");

    /**
     * How the run went.
     *
     * @param uncharged the payments with a good card that nobody canceled and that did not succeed
     * @param chargedAfterCancel the payments that had not started when their batch was canceled, and that succeeded
     * @param delayed the intents that were kept processing
     * @param resent the refunds that waited for a person
     * @param crashed the services that died without being killed
     */
    record Result(
            Map<FaultKind, Integer> injected,
            long uncharged,
            long chargedAfterCancel,
            int delayed,
            int resent,
            Duration recovery,
            List<Node> crashed) {}

    private record Plan(Scenario scenario, List<Order> orders) {}

    private final FaultTargets targets;
    private final Rig rig;
    private final Client client;
    private final RecordingClient recorder;
    private final PrintStream out;
    private final List<FaultKind> schedule = new ArrayList<>();
    private final List<PlannedFault> faults;
    private final List<Plan> plans = new ArrayList<>();
    private final Map<Integer, ScenarioRun> posted = new ConcurrentHashMap<>();
    private final Queue<CompletableFuture<Void>> followUps = new ConcurrentLinkedQueue<>();
    private final Semaphore released = new Semaphore(0);
    private final AtomicInteger accepted = new AtomicInteger();
    private final Set<Node> crashed = ConcurrentHashMap.newKeySet();
    private final long startNanos = System.nanoTime();
    private int resent;

    ChaosRun(
            FaultTargets targets,
            Client client,
            RecordingClient recorder,
            Random random,
            int payments,
            PrintStream out) {
        this.targets = targets;
        this.rig = targets.rig;
        this.client = client;
        this.recorder = recorder;
        this.out = out;
        // Whole shuffled sets, so that even the shortest run has every kind.
        while (schedule.size() < Math.max(1, payments / PAYMENTS_PER_FAULT)) {
            List<FaultKind> kinds = new ArrayList<>(List.of(FaultKind.values()));
            Collections.shuffle(kinds, random);
            schedule.addAll(kinds);
        }
        this.faults = schedule.stream().map(kind -> kind.plan(targets, random)).toList();
        for (int left = payments; left > 0; left -= plans.getLast().orders().size()) {
            Scenario scenario = Scenario.draw(random);
            int size = Math.min(left, scenario.payments());
            plans.add(new Plan(
                    scenario, Stream.generate(() -> draw(random)).limit(size).toList()));
        }
    }

    Result run() {
        rig.gateway().latency(GATEWAY_MILLIS);
        AtomicInteger next = new AtomicInteger();
        List<CompletableFuture<Void>> clients = Stream.generate(
                        () -> CompletableFuture.runAsync(() -> runClient(next), Thread::startVirtualThread))
                .limit(CLIENTS)
                .toList();
        Map<Object, CompletableFuture<Void>> lastByTarget = new HashMap<>();
        List<PlannedFault> waiting = new ArrayList<>(faults);
        for (int i = 0; i < faults.size(); i++) {
            PlannedFault fault = takeNext(waiting, lastByTarget);
            long sliceNanos = System.nanoTime();
            int from = sliceStart(i);
            int to = sliceStart(i + 1);
            released.release(to - from);
            Await.until("clients get through", PATIENCE, () -> {
                clients.stream()
                        .filter(CompletableFuture::isCompletedExceptionally)
                        .forEach(CompletableFuture::join);
                return posted.size() >= (from + to) / 2;
            });
            lastByTarget.put(fault.target(), inject(fault));
            Await.pause(MIN_GAP.minusNanos(System.nanoTime() - sliceNanos));
        }
        lastByTarget.values().forEach(CompletableFuture::join);

        targets.processing.settleAll();
        say("every fault has ended");
        long faultsEndedNanos = System.nanoTime();
        clients.forEach(CompletableFuture::join);
        noteCrashes(rig.nodes());
        awaitNoWork();
        Duration recovery = Duration.ofNanos(System.nanoTime() - faultsEndedNanos);
        noteCrashes(rig.nodes());

        if (recorder.refundsGivenUp.get() > 0) {
            say(recorder.refundsGivenUp + " lost refunds no longer fitted when they were repeated");
        }

        Map<FaultKind, Integer> injected = new EnumMap<>(FaultKind.class);
        schedule.forEach(kind -> injected.merge(kind, 1, Integer::sum));
        Set<String> succeeded = client.list("/v1/payments?status=succeeded").stream()
                .map(payment -> payment.path("id").asString())
                .collect(Collectors.toSet());
        return new Result(
                injected,
                recorder.mustSucceed.stream()
                        .filter(id -> !succeeded.contains(id))
                        .count(),
                recorder.mustNotSucceed.stream().filter(succeeded::contains).count(),
                targets.processing.settled().size(),
                resent,
                recovery,
                List.copyOf(crashed));
    }

    /** A fault whose target is still recovering lets the next few go first, so that the load does not stop for it. */
    private static PlannedFault takeNext(
            List<PlannedFault> waiting, Map<Object, CompletableFuture<Void>> lastByTarget) {
        CompletableFuture<Void> none = CompletableFuture.completedFuture(null);
        List<CompletableFuture<Void>> earlier = waiting.stream()
                .limit(LOOK_AHEAD)
                .map(fault -> lastByTarget.getOrDefault(fault.target(), none))
                .toList();
        CompletableFuture.anyOf(earlier.toArray(CompletableFuture[]::new)).join();
        int first = 0;
        while (!earlier.get(first).isDone()) {
            first++;
        }
        earlier.get(first).join();
        return waiting.remove(first);
    }

    private CompletableFuture<Void> inject(PlannedFault fault) {
        if (fault.target() instanceof Node node) {
            noteCrashes(List.of(node));
        }
        say(fault.what());
        return CompletableFuture.runAsync(fault.action(), Thread::startVirtualThread);
    }

    /** One client. Now and then it sends an earlier payment again, or reads one. */
    private void runClient(AtomicInteger next) {
        for (int i = next.getAndIncrement(); i < plans.size(); i = next.getAndIncrement()) {
            released.acquireUninterruptibly();
            begin(i);
            ScenarioRun earlier = posted.get(i / 2);
            if (earlier != null && i % 10 == 0) {
                earlier.post();
            } else if (earlier != null && i % 10 == 5) {
                earlier.read();
            }
        }
    }

    /** Returns once it is acknowledged. */
    private void begin(int number) {
        Plan plan = plans.get(number);
        CompletableFuture<ScenarioRun> acknowledged = new CompletableFuture<>();
        CompletableFuture<Void> followUp =
                acknowledged.thenAcceptAsync(ScenarioRun::finish, Thread::startVirtualThread);
        followUps.add(followUp);
        // Before its first request, so that no restore can overlook it.
        if (plan.scenario().cancels()) {
            targets.cancelling(followUp);
        }
        acknowledged
                .completeAsync(
                        () -> {
                            ScenarioRun scenarioRun = new ScenarioRun(
                                    plan.scenario(), plan.orders(), recorder, rig.gateway(), targets.lostPeriods);
                            scenarioRun.post();
                            return scenarioRun;
                        },
                        Runnable::run)
                .join();
        posted.put(number, acknowledged.join());
        accepted.addAndGet(plan.orders().size());
    }

    /** Waits until no work is left. Once nothing is on its way to the gateway, it cuts short the waits of hours. */
    void awaitNoWork() {
        try {
            Await.until("no work is left", Duration.ofMinutes(3), () -> {
                if (rig.gateway().stats().path("late_pending").asInt() == 0) {
                    rig.execute(END_REFUNDS_QUIET_TIME);
                    rig.execute(END_WEBHOOK_WAITS);
                    rig.execute(END_PROCESSING_WAITS, String.join(",", targets.processing.settled()));
                    resendRefunds();
                }
                return followUps.stream().allMatch(CompletableFuture::isDone) && rig.outboxSize() == 0;
            });
        } catch (AssertionError stuck) {
            say("work is left, which the audit will name");
        }
        followUps.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
    }

    private void resendRefunds() {
        if (rig.count(REFUNDS_THAT_WAIT_FOR_A_PERSON) > 0) {
            for (JsonNode refund : client.list("/v1/refunds")) {
                if (refund.path("status").asString().equals("unknown")
                        && targets.operator.resend(refund.path("id").asString())) {
                    resent++;
                }
            }
        }
    }

    private void noteCrashes(List<Node> nodes) {
        nodes.stream().filter(node -> !node.process().isAlive()).forEach(node -> {
            crashed.add(node);
            node.process().start();
        });
    }

    private int sliceStart(int slice) {
        return (int) ((long) plans.size() * slice / faults.size());
    }

    private void say(String what) {
        String line =
                "%6.1f s  %,7d accepted  %s".formatted((System.nanoTime() - startNanos) / 1e9, accepted.get(), what);
        out.println(line);
        rig.log("CHAOS").accept(line);
    }

    private static Order draw(Random random) {
        String card = switch (random.nextInt(20)) {
            case 0, 1 -> Order.DECLINED_CARD;
            case 2 -> "pm_card_authenticationRequired";
            case 3 -> "pm_payonce_unknown";
            default -> Order.GOOD_CARD;
        };
        return Order.of(card).costing(100 * random.nextInt(1, 9000), CURRENCIES.get(random.nextInt(CURRENCIES.size())));
    }
}
