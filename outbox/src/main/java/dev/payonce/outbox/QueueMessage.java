package dev.payonce.outbox;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;

/** What travels through SQS: ids of outbox rows, such as {@code 17,18,19}, and never payment data. */
public record QueueMessage(List<Long> ids) {
    /** SQS and its client cost more for each message than the database does for each row, so rows share one. */
    public static final int MAX_IDS = 25;

    private static final Pattern BODY = Pattern.compile("\\d{1,18}(,\\d{1,18}){0," + (MAX_IDS - 1) + "}");
    private static final Pattern COMMA = Pattern.compile(",");

    public QueueMessage {
        if (ids.isEmpty() || ids.size() > MAX_IDS) {
            throw new IllegalArgumentException("A message holds 1 to " + MAX_IDS + " ids.");
        }
    }

    public static List<QueueMessage> pack(List<Long> ids) {
        return ids.stream()
                .gather(Gatherers.windowFixed(MAX_IDS))
                .map(QueueMessage::new)
                .toList();
    }

    public static Optional<QueueMessage> parse(String body) {
        return BODY.matcher(body).matches()
                ? Optional.of(new QueueMessage(
                        COMMA.splitAsStream(body).map(Long::valueOf).toList()))
                : Optional.empty();
    }

    public String body() {
        return ids.stream().map(String::valueOf).collect(joining(","));
    }
}
