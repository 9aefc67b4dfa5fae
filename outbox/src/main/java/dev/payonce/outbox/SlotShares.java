package dev.payonce.outbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingInt;

import dev.payonce.outbox.Scan.Flow;
import dev.payonce.platform.FairShare;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntBiFunction;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;

/**
 * Decides whose due rows are published next, and how many. The workers' slots are shared by the rule of
 * {@link FairShare}, and each priority of an account has a share of its own.
 *
 * @param defaultSlots what is assumed while no worker is running
 * @param maxPerFlow the most rows in flight for one account or endpoint
 * @param backgroundPart the part of the slots that all background rows together may use
 */
record SlotShares(int defaultSlots, int maxPerFlow, double backgroundPart) {
    /** An account's priorities together get this much of the slots, so that most of the reserve is left to others. */
    private static final double MAX_OF_ACCOUNT = 1.1;

    /** The last half of the reserve is kept for those that have few rows in flight, in this many parts. */
    private static final int SMALL_PARTS = 25;

    /** The flows of a rank divide the rate evenly, and get what the ranks before them leave. */
    private enum Rank {
        URGENT,
        BACKLOG_BEFORE_BULK,
        BULK,
        BACKLOG_AFTER_BULK
    }

    private record Owner(int account, int priority, boolean background) {
        static Owner of(Flow flow) {
            return new Owner(flow.account(), flow.priority(), flow.background());
        }
    }

    /** The most rows that one flow may have now. */
    record Allowance(Flow flow, int rows, int flowsInRank) {}

    /** The allowances in the order in which they are served, and the most rows that all together may have. */
    record Plan(List<Allowance> allowances, int rows) {}

    Plan plan(Scan scan, RandomGenerator random) {
        int slots = scan.lane().slots() == 0 ? defaultSlots : scan.lane().slots();
        int free = FairShare.withReserve(slots) - scan.inFlight();
        List<Allowance> due = new ArrayList<>();
        for (Flow flow : scan.flows()) {
            if (flow.since() != null && flow.priority() < scan.lane().pausedFrom()) {
                due.add(new Allowance(flow, free, 1));
            }
        }
        if (due.isEmpty()) {
            return new Plan(List.of(), 0);
        }
        // When there is too little for all, the priority decides, and then chance.
        Collections.shuffle(due, random);
        due.sort(Comparator.comparingInt(each -> each.flow().priority()));
        // Rows keep their slots for long, so accounts that come one after another would soon use up the reserve.
        int kept = (FairShare.withReserve(slots) - slots) / 2;
        int smallPart = Math.ceilDiv(kept, SMALL_PARTS);
        int background = (int) (slots * backgroundPart);
        due = divide(due, scan, Flow::flow, (_, used) -> maxPerFlow - used);
        due = divide(due, scan, Owner::of, (_, used) ->
                (int) Math.min(FairShare.allowance(used, free), Math.max(free - kept, smallPart - used)));
        due = divide(due, scan, Flow::account, (_, used) -> (int) (slots * MAX_OF_ACCOUNT) - used);
        due = divide(due, scan, Flow::background, (limited, used) -> limited ? background - used : Integer.MAX_VALUE);
        Collections.shuffle(due, random);
        return new Plan(
                inOrder(due, scan.lane(), random.nextBoolean()), Math.min(free, Math.max(free - kept, smallPart)));
    }

    /** Divides what each group may still have evenly among its flows, and leaves out those that get nothing. */
    private static <G> List<Allowance> divide(
            List<Allowance> due, Scan scan, Function<Flow, G> group, ToIntBiFunction<G, Integer> leftAfter) {
        Map<G, Integer> inFlight = scan.flows().stream().collect(groupingBy(group, summingInt(Flow::inFlight)));
        Map<G, Integer> members =
                due.stream().collect(groupingBy(each -> group.apply(each.flow()), summingInt(_ -> 1)));
        Map<G, Integer> left = new HashMap<>();
        List<Allowance> allowed = new ArrayList<>();
        for (Allowance each : due) {
            G key = group.apply(each.flow());
            int budget = left.computeIfAbsent(key, _ -> leftAfter.applyAsInt(key, inFlight.get(key)));
            int rows = Math.min(each.rows(), Math.ceilDiv(budget, members.merge(key, -1, Integer::sum) + 1));
            if (rows > 0) {
                left.put(key, budget - rows);
                allowed.add(new Allowance(each.flow(), rows, 1));
            }
        }
        return allowed;
    }

    private static List<Allowance> inOrder(List<Allowance> due, Scan.Status lane, boolean backlogFirst) {
        Set<Integer> withBulk = due.stream()
                .map(Allowance::flow)
                .filter(flow -> flow.priority() == Priority.BULK.rank())
                .map(Flow::account)
                .collect(Collectors.toSet());
        Map<Rank, List<Allowance>> ranks = due.stream()
                .collect(groupingBy(
                        each -> rank(each.flow(), lane, backlogFirst, withBulk), TreeMap::new, Collectors.toList()));
        return ranks.values().stream()
                .flatMap(rank -> rank.stream().map(each -> new Allowance(each.flow(), each.rows(), rank.size())))
                .toList();
    }

    /**
     * Interactive payments and status checks go first. A flood of them would starve every billing run, so with a backlog
     * they go first only half the time. While the gateway is down there is one rank, or else one kind of call that keeps
     * failing could use up the few that are sent.
     */
    private static Rank rank(Flow flow, Scan.Status lane, boolean backlogFirst, Set<Integer> accountsWithBulk) {
        if (lane.down() || flow.priority() == Priority.BULK.rank()) {
            return Rank.BULK;
        }
        if (!lane.isBacklog(requireNonNull(flow.since()))) {
            return Rank.URGENT;
        }
        boolean passesOnlyOwnBulk =
                flow.priority() == Priority.INTERACTIVE.rank() && accountsWithBulk.equals(Set.of(flow.account()));
        return backlogFirst || passesOnlyOwnBulk ? Rank.BACKLOG_BEFORE_BULK : Rank.BACKLOG_AFTER_BULK;
    }
}
