package dev.payonce.worker.attempts;

import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.GatewayHealth;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Priority;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What every attempt at the gateway shares: the gateway, and the conditions under which this worker may use it. */
public final class AttemptContext {
    private static final Logger log = LoggerFactory.getLogger(AttemptContext.class);

    /** A paused row is held back by the relay. This only spaces the tries of one that slips past it. */
    private static final Duration STAND_BY = Duration.ofSeconds(2);

    /** The trickle bounds the load during an outage, and a short wait lets the backlog follow the recovery at once. */
    private static final Duration MAX_BACKOFF_IN_OUTAGE = Duration.ofSeconds(10);

    private final Gateway gateway;
    private final GatewayHealth pulse;
    private volatile boolean ending;

    public AttemptContext(Gateway gateway, GatewayHealth pulse) {
        this.gateway = gateway;
        this.pulse = pulse;
    }

    public Gateway gateway() {
        return gateway;
    }

    public GatewayHealth pulse() {
        return pulse;
    }

    /** Whether the worker is stopping, and must start nothing that moves money. */
    public boolean isEnding() {
        return ending;
    }

    public void end() {
        ending = true;
    }

    /** Backs off, and logs that with the state, such as "pay_1 is unknown". */
    public NextStep.Later retry(Lease lease, Priority priority, String state, String reason) {
        Duration backoff = lease.backoff();
        Duration after = pulse.isDown() ? Collections.min(List.of(backoff, MAX_BACKOFF_IN_OUTAGE)) : backoff;
        log.info("{} and will be tried again in {} ms ({})", state, after.toMillis(), reason);
        return new NextStep.Later(after, priority, reason);
    }

    /** Waits for the end of a pause, which is no failure. */
    public NextStep.Later standBy(Priority priority) {
        return new NextStep.Later(STAND_BY, priority, null);
    }
}
