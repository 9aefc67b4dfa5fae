package dev.payonce.dev.process;

import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How to start one module's jar as a child JVM. Later settings and JVM options override earlier ones. */
public final class Program {
    /** A JVM option that saves much CPU in a short run, and costs top speed in a long one. */
    public static final String QUICK_JIT = "-XX:TieredStopAtLevel=1";

    /** With a local endpoint, these keep an AWS client from looking for real ones. */
    public static final String REGION = "us-east-1";

    public static final String DUMMY_KEY = "test";

    private static final Duration PROBE_LIMIT = Duration.ofSeconds(5);
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    private final String module;
    private final List<String> prefix = new ArrayList<>();
    private final List<String> jvmOptions =
            new ArrayList<>(List.of("@" + Checkout.root().resolve("ops", "jvm.options")));
    private final Map<String, String> environment = new HashMap<>(Map.of(
            "MALLOC_ARENA_MAX", "2",
            "AWS_REGION", REGION,
            "AWS_ACCESS_KEY_ID", DUMMY_KEY,
            "AWS_SECRET_ACCESS_KEY", DUMMY_KEY,
            "AWS_EC2_METADATA_DISABLED", "true",
            "AWS_CONFIG_FILE", "/dev/null",
            "AWS_SHARED_CREDENTIALS_FILE", "/dev/null"));
    private final List<String> arguments = new ArrayList<>();
    private @Nullable String mainClass;
    private @Nullable URI readyUrl;

    /** The program in {@code MODULE/target/MODULE.jar}. */
    public Program(String module) {
        this.module = module;
        Checkout.heap(module).ifPresent(size -> jvmOptions.add("-Xmx" + size));
    }

    /** Runs this class in place of the jar's own main class. */
    public Program mainClass(String name) {
        mainClass = name;
        return this;
    }

    public Program env(String name, Object value) {
        environment.put(name, value.toString());
        return this;
    }

    public Program env(Map<String, String> variables) {
        environment.putAll(variables);
        return this;
    }

    public Map<String, String> environment() {
        return Map.copyOf(environment);
    }

    public Program jvmOptions(String... options) {
        jvmOptions.addAll(List.of(options));
        return this;
    }

    public Program args(String... args) {
        arguments.addAll(List.of(args));
        return this;
    }

    /** A command to put before {@code java}. Signals go to the process that it starts as, so it should exec. */
    public Program prefix(String... command) {
        prefix.addAll(List.of(command));
        return this;
    }

    /** The program is ready once this URL answers 200. */
    public Program readyAt(URI url) {
        readyUrl = url;
        return this;
    }

    /** Starts it without waiting for readiness. Each line that it prints goes to {@code output}. */
    public Child start(Consumer<String> output) {
        Path jar = Checkout.jar(module);
        ClassCache cache = new ClassCache(jar);
        List<String> java = concat(prefix, List.of(JAVA));
        List<String> entry =
                mainClass == null ? List.of("-jar", jar.toString()) : List.of("-cp", jar.toString(), mainClass);
        List<String> rest = concat(concat(jvmOptions, entry), arguments);
        URI url = readyUrl;
        return new Child(
                new Child.Launch(
                        module,
                        () -> concat(concat(java, cache.jvmOptions()), rest),
                        environment(),
                        () -> url == null || answers(url),
                        "TERM",
                        cache::exited),
                output);
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static boolean answers(URI url) {
        try {
            HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
            connection.setConnectTimeout((int) PROBE_LIMIT.toMillis());
            connection.setReadTimeout((int) PROBE_LIMIT.toMillis());
            try {
                return connection.getResponseCode() == HttpURLConnection.HTTP_OK;
            } finally {
                connection.disconnect();
            }
        } catch (IOException notYet) {
            return false;
        }
    }
}
