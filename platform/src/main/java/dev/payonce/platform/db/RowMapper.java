package dev.payonce.platform.db;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jooq.EnumType;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Table;
import org.jooq.TableRecord;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.jdbc.support.JdbcUtils;

/**
 * Turns rows into a Java type, which it inspects only once. The type is a plain value, an enum, a generated table record
 * or a record of these, and takes the columns in order. A record inside another is null if its first column is.
 */
final class RowMapper<R> {
    private interface Reader {
        @Nullable
        Object read(Record row);
    }

    private final Class<R> type;
    private final List<Field<?>> columns = new ArrayList<>();
    private final Reader reader;

    RowMapper(Class<R> type) {
        this.type = type;
        this.reader = type == Void.class ? _ -> null : reader("value", type);
    }

    List<Field<?>> columns() {
        return columns;
    }

    R map(Record row) {
        return type.cast(requireNonNull(reader.read(row)));
    }

    private Reader reader(String name, Class<?> type) {
        int first = columns.size();
        if (type.isRecord() || TableRecord.class.isAssignableFrom(type)) {
            Reader whole = type.isRecord() ? recordReader(type) : tableReader(type);
            return row -> first > 0 && row.get(first) == null ? null : whole.read(row);
        }
        boolean ownEnum = type.isEnum() && !EnumType.class.isAssignableFrom(type);
        Class<?> stored = ownEnum ? String.class : type;
        columns.add(DSL.field(DSL.name(JdbcUtils.convertPropertyNameToUnderscoreName(name)), stored));
        if (!ownEnum) {
            return row -> row.get(first);
        }
        Map<Object, Object> byLabel = Stream.of(type.getEnumConstants())
                .collect(toMap(constant -> constant.toString().toLowerCase(Locale.ROOT), constant -> constant));
        return row -> row.get(first) == null ? null : requireNonNull(byLabel.get(row.get(first)), name);
    }

    private Reader tableReader(Class<?> type) {
        Table<?> table = ((TableRecord<?>) BeanUtils.instantiateClass(type)).getTable();
        int first = columns.size();
        columns.addAll(List.of(table.fields()));
        int end = columns.size();
        return row -> {
            Record record = table.newRecord();
            record.fromArray(Arrays.copyOfRange(row.intoArray(), first, end));
            return record;
        };
    }

    private Reader recordReader(Class<?> type) {
        List<Reader> components = Stream.of(type.getRecordComponents())
                .map(component -> reader(component.getName(), component.getType()))
                .toList();
        Constructor<?> constructor = BeanUtils.getResolvableConstructor(type);
        constructor.setAccessible(true);
        return row -> {
            @Nullable Object[] values = new Object[components.size()];
            Arrays.setAll(values, i -> components.get(i).read(row));
            try {
                // Unlike BeanUtils.instantiateClass, this refuses a null for a primitive.
                return constructor.newInstance(values);
            } catch (ReflectiveOperationException e) {
                throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
            }
        };
    }
}
