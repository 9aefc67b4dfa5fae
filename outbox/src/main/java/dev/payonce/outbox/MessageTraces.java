package dev.payonce.outbox;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * The message attribute that gives each traced row of a message its own context: {@code 17=00-...,19=00-...}. It is
 * apart from the body, so that nothing in it can make a message unreadable.
 */
public final class MessageTraces {
    public static final String ATTRIBUTE = "payonce.traces";

    private static final Pattern ENTRY = Pattern.compile("(?<![^,])(\\d{1,18})=([0-9a-f-]{55})(?![^,])");

    private MessageTraces() {}

    /** Empty if none of the rows is traced. */
    public static String write(List<Long> ids, Map<Long, String> traces) {
        return ids.stream()
                .filter(traces::containsKey)
                .map(id -> id + "=" + traces.get(id))
                .collect(joining(","));
    }

    /** Leaves out what it cannot read. */
    public static Map<Long, String> read(String attribute) {
        return ENTRY.matcher(attribute)
                .results()
                .collect(toMap(entry -> Long.valueOf(entry.group(1)), entry -> entry.group(2), (first, _) -> first));
    }
}
