package dev.payonce.core.payments;

import dev.payonce.platform.db.GroupCommit;
import dev.payonce.platform.db.OverloadedException;
import io.micrometer.core.instrument.MeterRegistry;

/** Accepts concurrent payments in one statement and one commit. */
public final class GroupedIntake implements Intake, AutoCloseable {
    /** Two full groups. A client behind more than that is better off being told to come back. */
    private static final int MAX_QUEUED = 512;

    private final GroupCommit<Submission, Acceptance> group;

    public GroupedIntake(PaymentInserts inserts, MeterRegistry meters) {
        this.group =
                new GroupCommit<>("accept", MAX_QUEUED, meters, (submissions, _) -> inserts.acceptAll(submissions));
    }

    @Override
    public Acceptance accept(Submission submission) {
        return group.submit(submission)
                .orElseThrow(() -> new OverloadedException("Its unique_key keeps changing hands."));
    }

    @Override
    public void close() {
        group.close();
    }
}
