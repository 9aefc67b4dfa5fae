package dev.payonce.deploy;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A program's own code and properties, and the shared classes that they lead to. */
record Source(String text) {
    private static final List<String> SHARED =
            List.of("schema", "platform", "outbox", "payment-core", "gateway-stripe");

    /** What a task of this name runs. */
    static Source of(String task) {
        return switch (task) {
            case "api" -> service("api-service");
            case "relay" -> service("outbox-relay");
            case "worker" -> service("payment-worker");
            case "migrate" -> from(files("schema", "/Migration.java"));
            case "reconcile" -> from(files("payment-worker", "/ReconciliationTask.java"));
            default -> throw new IllegalArgumentException(task);
        };
    }

    /** Those whose name is a whole string, or a placeholder. A mention in a message or a comment does not count. */
    Set<String> variables() {
        return matches("(?:\"|\\$\\{)(PAYONCE_[A-Z_]+)(?:\"[,);]|[:}])");
    }

    Set<String> requiredVariables() {
        return matches("required\\(\"(PAYONCE_[A-Z_]+)\"");
    }

    int seconds(String property) {
        return Integer.parseInt(
                matches(Pattern.quote(property) + "=(\\d+)s").iterator().next());
    }

    Set<String> matches(String regex) {
        return Pattern.compile(regex)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .collect(toSet());
    }

    private static Source service(String module) {
        return from(Stream.concat(
                        files(module, ".java").stream(),
                        Stream.of(module, "platform").flatMap(each -> files(each, ".properties").stream()))
                .toList());
    }

    private static Source from(List<Path> roots) {
        // Another program's entry point is only ever named for a constant.
        Map<String, List<Path>> unseen = SHARED.stream()
                .flatMap(module -> files(module, ".java").stream())
                .filter(file -> !read(file).contains("void main("))
                .collect(groupingBy(file -> file.getFileName().toString().replace(".java", "")));
        StringBuilder text = new StringBuilder();
        Deque<Path> next = new ArrayDeque<>(roots);
        while (!next.isEmpty()) {
            String code = read(next.remove()).replaceAll("(?ms)^ *(/\\*.*?\\*/|//[^\n]*)", "");
            text.append(code);
            Pattern.compile("\\b[A-Z]\\w+")
                    .matcher(code)
                    .results()
                    .map(MatchResult::group)
                    .map(unseen::remove)
                    .filter(Objects::nonNull)
                    .forEach(next::addAll);
        }
        return new Source(text.toString());
    }

    private static List<Path> files(String module, String ending) {
        try (Stream<Path> files = Files.walk(Path.of("..", module, "src", "main"))) {
            return files.filter(file -> file.toString().endsWith(ending)).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
