package dev.payonce.chaos;

import dev.payonce.rig.Rig;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** What a run's faults act on, and what undoes them. */
final class FaultTargets {
    final Rig rig;
    final LostPeriods lostPeriods = new LostPeriods();
    final Operator operator;
    final ProcessingIntents processing;

    private final Queue<CompletableFuture<Void>> cancels = new ConcurrentLinkedQueue<>();

    FaultTargets(Rig rig) {
        this.rig = rig;
        this.operator = new Operator(rig, lostPeriods);
        this.processing = new ProcessingIntents(rig.gateway());
    }

    /** A client has begun a scenario that cancels, which ends once no restore can undo it. */
    void cancelling(CompletableFuture<Void> scenario) {
        cancels.add(scenario);
    }

    void awaitCancels() {
        List.copyOf(cancels).forEach(CompletableFuture::join);
    }
}
