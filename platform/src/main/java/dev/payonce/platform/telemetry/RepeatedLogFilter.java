package dev.payonce.platform.telemetry;

import static java.util.stream.Collectors.toMap;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.spi.FilterReply;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import org.slf4j.MDC;
import org.slf4j.spi.LoggingEventBuilder;

/**
 * Lets a warning or an error through once, from our code or a library's, and from then on prints one line a minute
 * with the number of its repeats.
 */
final class RepeatedLogFilter extends Filter<ILoggingEvent> {
    private static final Duration WINDOW = Duration.ofMinutes(1);

    /** Beyond this many different lines, further ones are printed every time. */
    private static final int MAX_LINES = 2000;

    /** The field of a summary line that has the count. */
    private static final String REPEATS = "repeats";

    /** What differs between two reports of one error. */
    private static final Pattern INCIDENTAL = Pattern.compile(String.join(
            "|",
            // The AWS SDK's details of one call.
            "Request ID: [^,)]*",
            "Channel Information: .*",
            // A message's UUID.
            "\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}",
            // A count or a time, but not part of an id or an address, an outbox row's number or a status.
            "(?<![\\w.:]|row |HTTP |Status Code: )\\d++(?![.:]\\w)"));

    /** @param subjects the ids in the logging context, so that one payment's line never hides another's */
    private record Key(String logger, Level level, String text, Map<String, String> subjects) {}

    /** @param text the line as it was first logged */
    private record Window(long startNanos, String text, long repeats) {}

    private final Logger root;
    private final LongSupplier nanoTime;
    private final Map<Key, Window> windows = new HashMap<>();

    private RepeatedLogFilter(Logger root, LongSupplier nanoTime) {
        this.root = root;
        this.nanoTime = nanoTime;
    }

    /** Filters all that the logger's appenders print. The caller runs {@link #summarize} every few seconds. */
    static RepeatedLogFilter install(Logger root, LongSupplier nanoTime) {
        RepeatedLogFilter filter = new RepeatedLogFilter(root, nanoTime);
        root.iteratorForAppenders().forEachRemaining(appender -> appender.addFilter(filter));
        return filter;
    }

    @Override
    public FilterReply decide(ILoggingEvent event) {
        if (!event.getLevel().isGreaterOrEqual(Level.WARN) || isSummary(event)) {
            return FilterReply.NEUTRAL;
        }
        String text = text(event);
        Key key = new Key(
                event.getLoggerName(),
                event.getLevel(),
                INCIDENTAL.matcher(text).replaceAll(""),
                subjects(event));
        return countIfRepeat(key, text) ? FilterReply.DENY : FilterReply.NEUTRAL;
    }

    /** Prints the count of each line whose minute is over, and forgets the lines that were not repeated in it. */
    void summarize() {
        endWindows().forEach(ended -> print(ended.getKey(), ended.getValue()));
    }

    private synchronized boolean countIfRepeat(Key key, String text) {
        Window open = windows.get(key);
        if (open != null) {
            windows.put(key, new Window(open.startNanos(), open.text(), open.repeats() + 1));
        } else if (windows.size() < MAX_LINES) {
            windows.put(key, new Window(nanoTime.getAsLong(), text, 0));
        }
        return open != null;
    }

    private synchronized List<Map.Entry<Key, Window>> endWindows() {
        long now = nanoTime.getAsLong();
        List<Map.Entry<Key, Window>> repeated = new ArrayList<>();
        Map.copyOf(windows).forEach((key, window) -> {
            if (now - window.startNanos() < WINDOW.toNanos()) {
                return;
            }
            if (window.repeats() == 0) {
                windows.remove(key);
            } else {
                windows.put(key, new Window(now, window.text(), 0));
                repeated.add(Map.entry(key, window));
            }
        });
        return repeated;
    }

    private void print(Key key, Window window) {
        Logger logger = root.getLoggerContext().getLogger(key.logger());
        LoggingEventBuilder line = key.level().equals(Level.ERROR) ? logger.atError() : logger.atWarn();
        key.subjects().forEach(MDC::put);
        line.addKeyValue(REPEATS, window.repeats())
                .log("Left out {} more like this in the last minute: {}", window.repeats(), window.text());
        key.subjects().keySet().forEach(MDC::remove);
    }

    private static boolean isSummary(ILoggingEvent event) {
        return event.getKeyValuePairs() != null
                && event.getKeyValuePairs().stream().anyMatch(pair -> pair.key.equals(REPEATS));
    }

    /** The message and the root cause. */
    private static String text(ILoggingEvent event) {
        IThrowableProxy cause = event.getThrowableProxy();
        if (cause == null) {
            return String.valueOf(event.getFormattedMessage());
        }
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        return "%s (%s: %s)".formatted(event.getFormattedMessage(), cause.getClassName(), cause.getMessage());
    }

    /** Leaves out trace and span ids, which differ between repeats of one error. */
    private static Map<String, String> subjects(ILoggingEvent event) {
        return event.getMDCPropertyMap().entrySet().stream()
                .filter(field -> field.getValue() != null && !field.getKey().matches("trace_id|span_id"))
                .collect(toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
