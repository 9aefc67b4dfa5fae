package dev.payonce.chaos;

import dev.payonce.rig.Order;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** What a client does with one payment or one batch, from posting it to its last request. */
enum Scenario {
    PAY(50),
    EXPIRE_SOON(3),
    SCHEDULE(3),
    CANCEL(5),
    CAPTURE_PART(5),
    CAPTURE_AND_VOID(4),
    REFUND_TWICE(10),
    REFUND_INTO_A_500(1),
    REPLACE_METADATA(4),
    ERASE(2),
    REFUND_AND_ERASE(2),
    SHARE_A_UNIQUE_KEY(2),
    REFUND_AT_THE_GATEWAY(2),
    DISPUTE(2),
    CONFIRM_AT_THE_GATEWAY(3),
    PAY_IN_BULK(1),
    CANCEL_A_BATCH(1);

    private static final int BATCH_SIZE = 12;

    private static final List<Scenario> BY_SHARE = Stream.of(values())
            .flatMap(scenario -> Collections.nCopies(scenario.share, scenario).stream())
            .toList();

    private final int share;

    Scenario(int share) {
        this.share = share;
    }

    static Scenario draw(Random random) {
        return BY_SHARE.get(random.nextInt(BY_SHARE.size()));
    }

    static String batchOf(Order first) {
        return "batch-" + first.key();
    }

    boolean isBulk() {
        return this == PAY_IN_BULK || this == CANCEL_A_BATCH;
    }

    int payments() {
        return isBulk() ? BATCH_SIZE : 1;
    }

    /** Whether it may cancel a payment that has not started. It then waits for no outcome. */
    boolean cancels() {
        return this == CANCEL || this == CANCEL_A_BATCH;
    }

    /** Whether a good card must end up charged. */
    boolean mustSucceed() {
        return !cancels() && this != EXPIRE_SOON && this != CAPTURE_AND_VOID;
    }

    List<Order> shape(List<Order> orders) {
        return orders.stream()
                .map(order -> shape(order, batchOf(orders.getFirst())))
                .toList();
    }

    private Order shape(Order order, String batch) {
        return switch (this) {
            case EXPIRE_SOON -> order.with("expires_in", 1);
            case CAPTURE_PART, CAPTURE_AND_VOID -> order.with("capture", "manual");
            case ERASE, REFUND_AND_ERASE ->
                order.with("description", "personal")
                        .with("metadata", Map.of("name", "personal"))
                        .with("gateway_options", Map.of("metadata", Map.of("name", "personal")));
            case SHARE_A_UNIQUE_KEY -> order.with("unique_key", order.key());
            case SCHEDULE ->
                order.with(
                        "scheduled_at",
                        Instant.now().plusSeconds(order.amount() % 7 * 2L).toString());
            case CONFIRM_AT_THE_GATEWAY -> Order.of(Order.DECLINED_CARD).costing(order.amount(), order.currency());
            case PAY_IN_BULK -> order.with("batch", batch);
            // Interactive, or under load they would all still be waiting when the cancel comes.
            case CANCEL_A_BATCH ->
                order.with("batch", batch)
                        .with("priority", order.amount() / 100 % 3 == 0 ? "bulk" : "interactive")
                        .with("capture", order.amount() / 100 % 2 == 0 ? "manual" : "automatic");
            case PAY, CANCEL, REFUND_TWICE, REFUND_INTO_A_500, REPLACE_METADATA, REFUND_AT_THE_GATEWAY, DISPUTE ->
                order;
        };
    }
}
