package dev.payonce.platform.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class RepeatedLogFilterTest {
    private final AtomicLong nanos = new AtomicLong();
    private final ListAppender<ILoggingEvent> printed = new ListAppender<>();
    private final Logger log;
    private final RepeatedLogFilter filter;

    RepeatedLogFilterTest() {
        LoggerContext context = new LoggerContext();
        context.setMDCAdapter(MDC.getMDCAdapter());
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        printed.start();
        root.addAppender(printed);
        filter = RepeatedLogFilter.install(root, nanos::get);
        log = context.getLogger("library");
    }

    @Test
    void aRepeatedErrorIsPrintedOnceAMinuteWithItsCountAndAtOnceAfterAQuietMinute() {
        fail(5);
        assertThat(printedAfter(59)).containsExactly("Could not send 0 messages");
        assertThat(printedAfter(1))
                .singleElement()
                .asString()
                .startsWith("Left out 4 more like this in the last minute: Could not send 0 messages")
                .contains("No such queue");

        fail(3);
        assertThat(printedAfter(60)).singleElement().asString().startsWith("Left out 3 more");
        assertThat(printedAfter(60)).isEmpty();

        fail(2);
        assertThat(printedAfter(0)).containsExactly("Could not send 0 messages");
    }

    @Test
    void linesAboutDifferentThingsAreAllPrinted() {
        for (int n = 1; n <= 2; n++) {
            log.warn("Outbox row {} could not be processed", 10 + n);
            log.warn("pay_{}a was charged from outside", n);
            log.warn("A login from {}.0.0.1 was refused", n);
            log.warn("The gateway answered HTTP {}", 500 + n);
            log.error("A request failed", n == 1 ? new IOException() : new IllegalStateException());
            log.info("It is no warning");
            try (var _ = MDC.putCloseable("payment_id", "pay_" + n)) {
                log.warn("It could not be read");
            }
        }

        assertThat(printedAfter(0)).hasSize(14);
    }

    private void fail(int times) {
        for (int n = 0; n < times; n++) {
            try (var _ = MDC.putCloseable("span_id", "span" + n)) {
                log.error(
                        "Could not send {} messages",
                        n,
                        new IllegalStateException(
                                new IOException("No such queue (Request ID: " + UUID.randomUUID() + ")")));
            }
        }
    }

    private List<String> printedAfter(int seconds) {
        nanos.addAndGet(Duration.ofSeconds(seconds).toNanos());
        filter.summarize();
        List<String> lines =
                printed.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
        printed.list.clear();
        return lines;
    }
}
