package dev.payonce.bench.trials;

import dev.payonce.bench.load.Until;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.report.Results;
import dev.payonce.bench.systems.Cost;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.Sizes;
import dev.payonce.bench.systems.Tables;

/** The top speed before an open snapshot stops all vacuuming, and after it has done so for long at half load. */
final class Snapshot implements Trial {
    private static final int PARTS = 10;

    @Override
    public String name() {
        return "snapshot";
    }

    @Override
    public void run(RunningSystem system, History history, Sizes sizes, Results results) {
        Figures whileOpen = results.of(name(), "payonce-held");
        system.reset();
        int halfLoad = (int) Math.ceil(topSpeed(system, sizes, results.of(name(), "payonce-before")) / 2);
        try (Tables reader = system.connect()) {
            reader.execute("begin isolation level repeatable read; select from lane");
            for (int part = 0; part < PARTS; part++) {
                system.load().postSteadily(halfLoad, sizes.hold().dividedBy(PARTS), Until.ACCEPTED);
                system.awaitCharges();
                system.gateway().forgetKeys();
            }
            system.tables().forgetStatements();
            topSpeed(system, sizes, whileOpen);
            system.logCostliestStatements();
        }
    }

    private static double topSpeed(RunningSystem system, Sizes sizes, Figures figures) {
        double sum = 0;
        for (int round = 0; round < sizes.rounds(); round++) {
            // Until the last charge, because counting what is left in a bloated outbox takes time of its own.
            sum += Cost.measure(system, figures, () -> system.saturate(sizes.scale(), system::awaitCharges))
                    .perSecond();
            system.settle();
            system.gateway().forgetKeys();
        }
        figures.add("outbox_mb", system.tables().outboxMegabytes());
        return sum / sizes.rounds();
    }
}
