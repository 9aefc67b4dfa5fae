package dev.payonce.chaos;

import dev.payonce.chaos.Mishap.Blow;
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
import java.util.stream.Stream;

/** Posts payments in slices, and strikes once in the middle of each, so that every fault meets work in flight. */
final class Storm {
    private static final int PAYMENTS_PER_FAULT = 350;
    private static final String PASS_THE_QUIET_TIME = """
            update refund set marked_at = marked_at - interval '1 hour'
            where seq in (select seq from refund where round_closed and marked_at > now() - interval '1 hour' for update skip locked)""";

    private static final String END_WEBHOOK_WAITS = """
            update outbox set due_at = now()
            where id in (select id from outbox where kind = 'webhook' and state = 'waiting' and due_at > now() for update skip locked)""";

    private static final int CLIENTS = 64;
    private static final int GATEWAY_MILLIS = 100;
    private static final Duration MIN_GAP = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final List<String> CURRENCIES = List.of("USD", "JPY", "KWD", "ISK", "MGA");

    /**
     * How the run went.
     *
     * @param uncharged the payments with a good card that nobody stopped and that did not succeed
     * @param crashed the services that died without being killed
     */
    record Result(Map<Mishap, Integer> injected, long uncharged, Duration recovery, List<Node> crashed) {}

    private final Rig rig;
    private final Client client;
    private final PrintStream out;
    private final List<Mishap> schedule = new ArrayList<>();
    private final List<Blow> blows;
    private final List<Order> orders;
    private final List<Errand> errands;
    private final Map<Integer, Order> shaped = new ConcurrentHashMap<>();
    private final Set<String> mustSucceed = ConcurrentHashMap.newKeySet();
    private final Queue<CompletableFuture<Void>> followUps = new ConcurrentLinkedQueue<>();
    private final Semaphore released = new Semaphore(0);
    private final AtomicInteger acknowledged = new AtomicInteger();
    private final Set<Node> crashed = ConcurrentHashMap.newKeySet();
    private final long startNanos = System.nanoTime();

    Storm(Rig rig, Client client, Random random, int payments, PrintStream out) {
        this.rig = rig;
        this.client = client;
        this.out = out;
        // Whole decks, so that even the shortest run has every kind.
        while (schedule.size() < Math.max(1, payments / PAYMENTS_PER_FAULT)) {
            List<Mishap> deck = new ArrayList<>(List.of(Mishap.values()));
            Collections.shuffle(deck, random);
            schedule.addAll(deck);
        }
        this.blows = schedule.stream().map(mishap -> mishap.aim(rig, random)).toList();
        this.errands =
                Stream.generate(() -> Errand.draw(random)).limit(payments).toList();
        this.orders = Stream.generate(() -> draw(random)).limit(payments).toList();
    }

    Result run() {
        rig.gateway().latency(GATEWAY_MILLIS);
        AtomicInteger next = new AtomicInteger();
        List<CompletableFuture<Void>> clients = Stream.generate(
                        () -> CompletableFuture.runAsync(() -> shop(next), Thread::startVirtualThread))
                .limit(CLIENTS)
                .toList();
        Map<Object, CompletableFuture<Void>> lastByTarget = new HashMap<>();
        for (int i = 0; i < blows.size(); i++) {
            Blow blow = blows.get(i);
            CompletableFuture<Void> earlier = lastByTarget.get(blow.target());
            if (earlier != null) {
                earlier.join();
            }
            long sliceNanos = System.nanoTime();
            int from = sliceStart(i);
            int to = sliceStart(i + 1);
            released.release(to - from);
            Await.until("clients get through", PATIENCE, () -> {
                clients.stream()
                        .filter(CompletableFuture::isCompletedExceptionally)
                        .forEach(CompletableFuture::join);
                return acknowledged.get() >= (from + to) / 2;
            });
            lastByTarget.put(blow.target(), strike(blow));
            Await.pause(MIN_GAP.minusNanos(System.nanoTime() - sliceNanos));
        }
        lastByTarget.values().forEach(CompletableFuture::join);

        say("every fault has ended");
        long calmNanos = System.nanoTime();
        clients.forEach(CompletableFuture::join);
        noteCrashes(rig.nodes());
        awaitRest();
        Duration recovery = Duration.ofNanos(System.nanoTime() - calmNanos);
        noteCrashes(rig.nodes());

        Map<Mishap, Integer> injected = new EnumMap<>(Mishap.class);
        schedule.forEach(mishap -> injected.merge(mishap, 1, Integer::sum));
        client.list("/v1/payments?status=succeeded")
                .forEach(payment -> mustSucceed.remove(payment.path("id").asString()));
        return new Result(injected, mustSucceed.size(), recovery, List.copyOf(crashed));
    }

    private CompletableFuture<Void> strike(Blow blow) {
        if (blow.target() instanceof Node node) {
            noteCrashes(List.of(node));
        }
        say(blow.what());
        return CompletableFuture.runAsync(blow.action(), Thread::startVirtualThread);
    }

    /** One client. Now and then it sends a payment again, or looks at an earlier one. */
    private void shop(AtomicInteger next) {
        String earlier = null;
        for (int i = next.getAndIncrement(); i < orders.size(); i = next.getAndIncrement()) {
            released.acquireUninterruptibly();
            String id = client.pay(order(i));
            acknowledged.incrementAndGet();
            followUp(errands.get(i), order(i), id);
            if (i % 10 == 0) {
                client.pay(order(i / 2));
            } else if (i % 10 == 5 && earlier != null) {
                client.read(earlier);
            }
            earlier = id;
        }
    }

    /** Shaped when it is first sent, since a schedule counts from then, and the same ever after. */
    private Order order(int number) {
        return shaped.computeIfAbsent(number, _ -> errands.get(number).shape(orders.get(number)));
    }

    private void followUp(Errand errand, Order order, String id) {
        if (errand.mustSucceed() && !order.paymentMethod().matches(".*(Declined|Required)")) {
            mustSucceed.add(id);
        }
        followUps.add(CompletableFuture.runAsync(
                () -> errand.followUp(client, rig.gateway(), order, id), Thread::startVirtualThread));
    }

    /** Waits until no work is left. Once nothing is on its way to the gateway, it cuts short the waits of hours. */
    void awaitRest() {
        try {
            Await.until("no work is left", Duration.ofMinutes(3), () -> {
                if (rig.gateway().stats().path("late_pending").asInt() == 0) {
                    rig.execute(PASS_THE_QUIET_TIME);
                    rig.execute(END_WEBHOOK_WAITS);
                }
                return followUps.stream().allMatch(CompletableFuture::isDone) && rig.outboxSize() == 0;
            });
        } catch (AssertionError stuck) {
            say("work is left, which the audit will name");
        }
        followUps.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
    }

    private void noteCrashes(List<Node> nodes) {
        nodes.stream().filter(node -> !node.process().isAlive()).forEach(node -> {
            crashed.add(node);
            node.process().start();
        });
    }

    private int sliceStart(int slice) {
        return (int) ((long) orders.size() * slice / blows.size());
    }

    private void say(String what) {
        String line = "%6.1f s  %,7d accepted  %s"
                .formatted((System.nanoTime() - startNanos) / 1e9, acknowledged.get(), what);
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
