package dev.payonce.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TableTest {
    @Test
    void noIdLooksLikeACardNumber() {
        Table<String> table = new Table<>("pm_", id -> id);

        assertThat(Stream.generate(table::nextId).limit(1000)).noneMatch(id -> id.matches(".*\\d{13}.*"));
    }
}
