package dev.payonce.platform.db;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.platform.db.GroupCommit.RowLocks;
import dev.payonce.schema.generated.enums.OutboxState;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jooq.SQLDialect;
import org.jooq.impl.DSL;
import org.junit.jupiter.api.Test;

class SqlFileTest {
    private static final Map<String, Object> CONSTANTS = Map.of(
            "AGE",
            Duration.ofSeconds(10),
            "STATES",
            List.of(OutboxState.queued, OutboxState.leased),
            "CHUNK",
            500,
            "LOCKS",
            RowLocks.SKIP);

    private final SqlFile<Void> example = SqlFile.load(SqlFileTest.class, "example.sql", Void.class, CONSTANTS);

    @Test
    void constantsAreWrittenOutAndCommentsAreLeftOut() {
        assertThat(example.text()).isEqualTo("""
                select id, due_at from outbox
                where id = ?::bigint and due_at < now() - interval 'PT10S' and state in ('queued', 'leased') and lease <> ?
                limit 500 for update skip locked""");
    }

    @Test
    void aMissingConstantIsNamedWhenTheFileIsLoaded() {
        assertThatThrownBy(() -> SqlFile.load(SqlFileTest.class, "example.sql", Void.class))
                .hasMessage("example.sql needs :AGE");
    }

    @Test
    void aMissingParameterIsNotSentAsNull() {
        assertThatThrownBy(() -> example.with("seq", 1).execute(DSL.using(SQLDialect.POSTGRES)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining("example.sql needs [id");
    }
}
