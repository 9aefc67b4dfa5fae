package dev.payonce.chaos;

import dev.payonce.rig.Await;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Gateway.Fault;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Keeps intents {@code processing} for as long as the run wants. */
final class ProcessingIntents {
    private static final double SHARE = 0.5;
    private static final int COUNT = 60;

    private final Gateway gateway;
    private final Queue<Fault> faults = new ConcurrentLinkedQueue<>();
    private final Set<String> settled = ConcurrentHashMap.newKeySet();

    ProcessingIntents(Gateway gateway) {
        this.gateway = gateway;
    }

    /**
     * Goes by a count, since another fault may hold up every confirm for the whole time. After that time it settles half
     * of all that are processing, and the others outlast more faults.
     */
    void delayConfirms(Duration time, int seed) {
        long millis = Duration.ofDays(1).toMillis();
        faults.add(gateway.fault(
                "confirm",
                "answer",
                "processing",
                "late_ms",
                millis,
                "times",
                COUNT,
                "probability",
                SHARE,
                "seed",
                seed));
        Await.pause(time);
        List<String> intents = processing();
        intents.subList(0, intents.size() / 2).forEach(this::settle);
    }

    void settleAll() {
        faults.forEach(Fault::remove);
        processing().forEach(this::settle);
    }

    List<String> settled() {
        return List.copyOf(settled);
    }

    private void settle(String intent) {
        gateway.settle(intent);
        settled.add(intent);
    }

    private List<String> processing() {
        return gateway.ledger().stream()
                .filter(intent -> intent.path("status").asString().equals("processing"))
                .map(intent -> intent.path("id").asString())
                .toList();
    }
}
