package dev.payonce.platform.db;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.payonce.platform.db.GroupCommit.RowLocks;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Table;
import org.jspecify.annotations.Nullable;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.namedparam.EmptySqlParameterSource;
import org.springframework.jdbc.core.namedparam.NamedParameterUtils;
import org.springframework.jdbc.core.namedparam.ParsedSql;

/**
 * One whole statement, read once from a {@code .sql} file beside the class that runs it. In the file, {@code :name} is
 * a parameter, and {@code :NAME} is a constant, which is written into the text because a partial index or a limit helps
 * the planner only as a literal. Keep each in a static field, where the test of the query plans finds it.
 *
 * @param <R> the type of its rows, as {@link RowMapper} describes, or {@code Void}
 */
public final class SqlFile<R> {
    private static final Pattern COMMENT = Pattern.compile("\\s*--.*");
    private static final Pattern CONSTANT = Pattern.compile("(?<!:):([A-Z][A-Z_]*)");

    private final String path;
    private final String text;
    private final List<String> parameters;
    private final RowMapper<R> rows;

    private SqlFile(String path, ParsedSql parsed, Class<R> rowType) {
        this.path = path;
        this.text = NamedParameterUtils.substituteNamedParameters(parsed, null);
        this.parameters = NamedParameterUtils.buildSqlParameterList(parsed, EmptySqlParameterSource.INSTANCE).stream()
                .map(parameter -> requireNonNull(parameter.getName()))
                .toList();
        this.rows = new RowMapper<>(rowType);
    }

    @SafeVarargs
    public static <R> SqlFile<R> load(Class<?> beside, String name, Class<R> rowType, Map<String, ?>... constants) {
        Map<String, Object> all = new HashMap<>();
        for (Map<String, ?> some : constants) {
            all.putAll(some);
        }
        ClassPathResource file = new ClassPathResource(name, beside);
        try {
            String source = COMMENT.matcher(file.getContentAsString(StandardCharsets.UTF_8))
                    .replaceAll("");
            String text = CONSTANT.matcher(source.strip())
                    .replaceAll(found ->
                            literal(requireNonNull(all.get(found.group(1)), name + " needs " + found.group())));
            return new SqlFile<>(file.getPath(), NamedParameterUtils.parseSqlStatement(text), rowType);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String literal(Object constant) {
        return switch (constant) {
            case Number number -> number.toString();
            case Duration duration -> "interval '" + duration + "'";
            case RowLocks locks -> locks == RowLocks.SKIP ? "skip locked" : "";
            case Collection<?> values -> values.stream().map(SqlFile::literal).collect(joining(", "));
            case Enum<?> value -> "'" + value + "'";
            // Unlike a star, the list stays the same when a later migration adds a column.
            case Table<?> table ->
                table.fieldStream()
                        .map(field -> table.getName() + "." + field.getName())
                        .collect(joining(", "));
            default -> throw new IllegalArgumentException(constant + " cannot be a constant in SQL.");
        };
    }

    public Call call() {
        return new Call();
    }

    public Call with(String parameter, @Nullable Object value) {
        return call().with(parameter, value);
    }

    public <T> Call with(ArrayColumns<T> columns, List<T> items) {
        Call call = call();
        columns.bind(items, call.values);
        return call;
    }

    /** One run of the statement. */
    public final class Call {
        private final Map<String, @Nullable Object> values = new HashMap<>();

        /** A duration is sent as text and a collection as an array of text, for the statement to cast. */
        public Call with(String parameter, @Nullable Object value) {
            values.put(
                    parameter,
                    switch (value) {
                        case Duration duration -> duration.toString();
                        case Collection<?> items ->
                            items.stream().map(Object::toString).toArray(String[]::new);
                        case null, default -> value;
                    });
            return this;
        }

        public List<R> fetch(DSLContext sql) {
            return sql.resultQuery(text, bindings()).coerce(rows.columns()).fetch(rows::map);
        }

        /** Returns the number of rows that it changed. */
        public int execute(DSLContext sql) {
            return sql.execute(text, bindings());
        }

        private @Nullable Object[] bindings() {
            if (!values.keySet().containsAll(parameters)) {
                throw new IllegalArgumentException(path + " needs " + parameters + ", and has " + values.keySet());
            }
            return parameters.stream().map(values::get).toArray();
        }
    }

    /** Where the file is on the class path. */
    public String path() {
        return path;
    }

    /** The statement as it is sent, with a question mark for each parameter. */
    public String text() {
        return text;
    }

    /** The columns that the statement must return, in order. */
    public List<Field<?>> columns() {
        return rows.columns();
    }
}
