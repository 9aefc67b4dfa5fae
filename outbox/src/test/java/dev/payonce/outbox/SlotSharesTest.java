package dev.payonce.outbox;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.outbox.Scan.Flow;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class SlotSharesTest {
    private static final Instant NOW = Instant.parse("2027-01-01T00:00:00Z");
    private static final Instant LONG_AGO = NOW.minusSeconds(60);
    private static final SlotShares PAYMENTS = new SlotShares(1000, Integer.MAX_VALUE, 1);
    private static final SlotShares WEBHOOKS = new SlotShares(400, 32, 0.125);
    private static final int BYSTANDER = 9999;

    @Test
    void anAccountThatIsAloneFillsAllTheSlots() {
        assertThat(inFlight(fill(PAYMENTS, List.of(payments(1, Priority.BULK, LONG_AGO)))))
                .isEqualTo(1000);
    }

    @Test
    void anAccountsOtherPrioritiesGetATenthMore() {
        List<Flow> flows = Stream.of(Priority.BULK, Priority.INTERACTIVE, Priority.STATUS_CHECK)
                .map(priority -> payments(1, priority, LONG_AGO))
                .toList();

        assertThat(inFlight(fill(PAYMENTS, flows))).isEqualTo(1100);
    }

    @Property(seed = "1", tries = 30)
    void bulkWorkOfAnyNumberOfAccountsLeavesTheReserveToCheckouts(@ForAll @IntRange(min = 1, max = 1500) int accounts) {
        List<Flow> full = fill(
                PAYMENTS,
                IntStream.range(0, accounts)
                        .mapToObj(account -> payments(account, Priority.BULK, LONG_AGO))
                        .toList());

        assertThat(inFlight(full)).isEqualTo(1000);
        assertThat(allowed(PAYMENTS, full, payments(BYSTANDER, Priority.INTERACTIVE, NOW)))
                .isEqualTo(125);
    }

    @Property(seed = "2", tries = 30)
    void endpointsThatHangLeaveSlotsToAnotherAccount(
            @ForAll @IntRange(min = 1, max = 25) int accounts, @ForAll boolean atOnce) {
        List<Flow> full = new ArrayList<>();
        for (List<Flow> arriving : endpoints(accounts, false).stream()
                .gather(Gatherers.windowFixed(atOnce ? 400 : 16))
                .toList()) {
            full.addAll(arriving);
            full = fill(WEBHOOKS, full);
        }

        assertThat(full).allMatch(flow -> flow.inFlight() <= 32);
        assertThat(allowed(WEBHOOKS, full, new Flow(1, BYSTANDER, BYSTANDER, false, 0, NOW)))
                .isPositive();
    }

    @Test
    void endpointsThatKeepFailingShareAnEighthOfTheSlots() {
        assertThat(inFlight(fill(WEBHOOKS, endpoints(20, true)))).isEqualTo(50);
    }

    @Test
    void aFloodOfUrgentWorkGoesBeforeBulkOnlyHalfTheTimeAndNeverBeforeACheckout() {
        Flow bulk = payments(2, Priority.BULK, LONG_AGO);
        Flow checkout = payments(3, Priority.INTERACTIVE, NOW);
        for (Flow flood :
                List.of(payments(1, Priority.INTERACTIVE, LONG_AGO), payments(2, Priority.STATUS_CHECK, LONG_AGO))) {
            assertThat(timesInAHundred(List.of(flood, bulk), bulk::equals)).isBetween(35L, 65L);
            assertThat(timesInAHundred(List.of(flood, bulk, checkout), checkout::equals))
                    .isEqualTo(100);
        }
    }

    @Test
    void anAccountsCheckoutsAlwaysPassItsOwnRun() {
        Flow checkouts = payments(1, Priority.INTERACTIVE, LONG_AGO);

        assertThat(timesInAHundred(List.of(checkouts, payments(1, Priority.BULK, LONG_AGO)), checkouts::equals))
                .isEqualTo(100);
    }

    private static Flow payments(int account, Priority priority, Instant since) {
        return new Flow(priority.rank(), account, account, priority == Priority.BULK, 0, since);
    }

    private static List<Flow> endpoints(int accounts, boolean keepFailing) {
        return IntStream.range(0, 16 * accounts)
                .mapToObj(endpoint -> new Flow(1, endpoint, endpoint / 16, keepFailing, 0, LONG_AGO))
                .toList();
    }

    /** Publishes again and again for flows whose rows never run out and never finish. */
    private static List<Flow> fill(SlotShares shares, List<Flow> empty) {
        List<Flow> flows = new ArrayList<>(empty);
        Random random = new Random(1);
        for (var plan = shares.plan(scan(flows), random);
                !plan.allowances().isEmpty();
                plan = shares.plan(scan(flows), random)) {
            int room = plan.rows();
            for (var allowance : plan.allowances()) {
                Flow was = allowance.flow();
                int rows =
                        Math.min(room, Math.min(allowance.rows(), Math.ceilDiv(plan.rows(), allowance.flowsInRank())));
                room -= rows;
                flows.set(
                        flows.indexOf(was),
                        new Flow(
                                was.priority(),
                                was.flow(),
                                was.account(),
                                was.background(),
                                was.inFlight() + rows,
                                was.since()));
            }
        }
        return flows;
    }

    private static int allowed(SlotShares shares, List<Flow> others, Flow newcomer) {
        List<Flow> all = new ArrayList<>(others);
        all.add(newcomer);
        var first = shares.plan(scan(all), new Random(1)).allowances().getFirst();
        assertThat(first.flow()).isEqualTo(newcomer);
        return first.rows();
    }

    private static long timesInAHundred(List<Flow> flows, Predicate<Flow> isFirst) {
        Random random = new Random(1);
        return IntStream.range(0, 100)
                .mapToObj(_ -> PAYMENTS.plan(scan(flows), random)
                        .allowances()
                        .getFirst()
                        .flow())
                .filter(isFirst)
                .count();
    }

    private static int inFlight(List<Flow> flows) {
        return flows.stream().mapToInt(Flow::inFlight).sum();
    }

    private static Scan scan(List<Flow> flows) {
        return new Scan(new Scan.Status(NOW, 0, 40, false, Priority.HELD.rank(), 0, 0, NOW, NOW), flows);
    }
}
