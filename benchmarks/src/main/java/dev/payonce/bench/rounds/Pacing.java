package dev.payonce.bench.rounds;

import dev.payonce.bench.load.ChargeAudit;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.systems.BulkRun;
import dev.payonce.bench.systems.Role;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.dev.process.Child;
import dev.payonce.rig.Await;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** How much of the rate two relays and three workers use, against a gateway that enforces Stripe's limits. */
final class Pacing {
    private static final int ACCOUNT_LIMIT = 100;
    private static final int ENDPOINT_LIMIT = 25;
    private static final int BACKLOG = 30_000;

    /** Not measured: the services that have just started are cold. */
    private static final Duration LEAD_IN = Duration.ofSeconds(5);

    private Pacing() {}

    static void measure(RunningSystem system, Duration scale, Figures figures) {
        system.reset();
        List<Child> more = Stream.of(Role.RELAY, Role.WORKER, Role.WORKER)
                .map(system::start)
                .toList();
        more.forEach(Child::awaitReady);
        system.setRate(Billing.DEFAULT_RATE);
        BulkRun run = new BulkRun(system, system.api());
        run.send(BACKLOG, Map.of());
        for (int times : new int[] {1, 10}) {
            int rate = Billing.DEFAULT_RATE * times;
            system.gateway().limits(ACCOUNT_LIMIT * times, ENDPOINT_LIMIT * times);
            system.setRate(rate);
            Await.pause(LEAD_IN);
            ChargeAudit.Traffic before = system.audit().traffic();
            long start = System.nanoTime();
            Await.pause(scale.multipliedBy(2));
            ChargeAudit.Traffic after = system.audit().traffic();
            double requests = (double) (after.requests() - before.requests());
            double limited = (double) (after.limited() - before.limited());
            figures.add(
                    "percent_used_at_" + rate, 100 * (requests - limited) / (rate * (System.nanoTime() - start) / 1e9));
            figures.add("percent_429_at_" + rate, 100 * limited / requests);
        }
        run.cancel();
        system.gateway().limits(0, 0);
        system.setRate(0);
        run.finish();
        more.forEach(system::end);
        system.reset();
    }
}
