package dev.payonce.rig;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.PatternLayout;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.UnsynchronizedAppenderBase;
import ch.qos.logback.core.filter.Filter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Properties;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.bridge.SLF4JBridgeHandler;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.core.io.support.PropertiesLoaderUtils;

/**
 * Sends each line that is logged in this JVM to the log of the program whose thread wrote it, with the services' own
 * levels and text format. Repeated lines are all kept, so a test of the format or of that filter needs a process.
 */
public final class InJvmLogs extends UnsynchronizedAppenderBase<ILoggingEvent> {
    private static final String LEVEL = "logging.level.";
    private static final InheritableThreadLocal<Consumer<String>> DESTINATION = new InheritableThreadLocal<>();

    private final PatternLayout layout = new PatternLayout();

    private InJvmLogs(LoggerContext logback, String pattern) {
        layout.setContext(logback);
        layout.setPattern(pattern);
        layout.start();
        setContext(logback);
        start();
    }

    @SuppressWarnings("LockOnNonEnclosingClassLiteral") // It is the lock that SLF4J itself takes.
    static void install() {
        // Each context would otherwise reset the logging of all the others, as it starts and as it stops.
        System.setProperty(LoggingSystem.SYSTEM_PROPERTY, LoggingSystem.NONE);
        SLF4JBridgeHandler.removeHandlersForRootLogger();
        SLF4JBridgeHandler.install();

        Properties settings = serviceProperties();
        LoggerContext logback;
        // While another thread initializes SLF4J, which it does under this lock, the factory is a substitute.
        synchronized (LoggerFactory.class) {
            logback = (LoggerContext) LoggerFactory.getILoggerFactory();
        }
        logback.reset();
        settings.stringPropertyNames().stream()
                .filter(name -> name.startsWith(LEVEL))
                .forEach(name -> logback.getLogger(name.substring(LEVEL.length()))
                        .setLevel(Level.valueOf(settings.getProperty(name))));
        logback.getLogger(Logger.ROOT_LOGGER_NAME)
                .addAppender(new InJvmLogs(logback, settings.getProperty("logging.pattern.console")));
    }

    /** Holds for this thread, and for those that it starts from now on. */
    public static void sendTo(Consumer<String> log) {
        DESTINATION.set(log);
    }

    @Override
    protected void append(ILoggingEvent event) {
        Consumer<String> log = DESTINATION.get();
        layout.doLayout(event).lines().forEach(log == null ? System.out::println : log);
    }

    /** Each service adds its filter of repeated lines, which would hide the first such line of any other. */
    @Override
    public void addFilter(Filter<ILoggingEvent> filter) {}

    private static Properties serviceProperties() {
        try {
            return PropertiesLoaderUtils.loadAllProperties("service.properties");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
