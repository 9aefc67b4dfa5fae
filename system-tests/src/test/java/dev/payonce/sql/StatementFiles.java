package dev.payonce.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.dev.process.Checkout;
import dev.payonce.platform.db.SqlFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the product's source files, and the statements that its classes have loaded from them. */
final class StatementFiles {
    private static final List<String> MODULES = List.of(
            "platform", "outbox", "payment-core", "gateway-stripe", "api-service", "outbox-relay", "payment-worker");

    private StatementFiles() {}

    static List<Path> endingIn(String suffix) {
        return MODULES.stream()
                .flatMap(module -> walk(Checkout.root().resolve(module, "src", "main", "java")))
                .filter(file -> file.toString().endsWith(suffix))
                .toList();
    }

    /** Every form in which the classes beside the file have loaded it, such as one for each lane. */
    static List<SqlFile<?>> loadedFrom(Path file) {
        List<SqlFile<?>> forms = walk(file.getParent())
                .filter(source -> source.toString().endsWith(".java"))
                .filter(source -> read(source).contains("\"" + file.getFileName() + "\""))
                .map(source -> ClassUtils.resolveClassName(
                        onClassPath(source).replace(".java", "").replace('/', '.'), null))
                .flatMap(type -> fieldsOf(type, null))
                .filter(statement -> statement.path().equals(onClassPath(file)))
                .toList();
        assertThat(forms).as("The static fields that are loaded from %s", file).isNotEmpty();
        return forms;
    }

    /** Such as {@code dev/payonce/outbox/publish.sql}. */
    static String onClassPath(Path file) {
        return file.toString().replaceFirst(".*/src/main/java/", "");
    }

    static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Looks into the static fields of a class if the object is null, and otherwise into the object's own. */
    private static Stream<SqlFile<?>> fieldsOf(Class<?> type, Object object) {
        return Stream.of(type.getDeclaredFields())
                .filter(field -> Modifier.isStatic(field.getModifiers()) == (object == null))
                .flatMap(field -> statementsIn(valueOf(field, object)));
    }

    private static Stream<SqlFile<?>> statementsIn(Object value) {
        return switch (value) {
            case SqlFile<?> statement -> Stream.of(statement);
            case Map<?, ?> map -> map.values().stream().flatMap(StatementFiles::statementsIn);
            case Record holder -> fieldsOf(holder.getClass(), holder);
            case null, default -> Stream.empty();
        };
    }

    private static Object valueOf(Field field, Object object) {
        ReflectionUtils.makeAccessible(field);
        return ReflectionUtils.getField(field, object);
    }

    private static Stream<Path> walk(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.sorted().toList().stream();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
