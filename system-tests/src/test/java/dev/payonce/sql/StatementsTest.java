package dev.payonce.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.core.payments.Status;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.rig.LocalPostgres;
import dev.payonce.rig.Sql;
import dev.payonce.schema.DatabaseUrl;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jooq.Field;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ClassPathResource;
import tools.jackson.databind.json.JsonMapper;

/** Checks every {@code .sql} file of the product against the schema, as the services' role and with its settings. */
class StatementsTest {
    /** Each would cost a call for every row if the planner did not write it out in place. */
    private static final String INLINED =
            "\\b(send_permission|payment_event|requested_priority|failures_after|allowed_rate|rate_while_up|queue_window|wants|may_be_sent)\\(";

    private static LocalPostgres server;
    private static String serviceUrl;

    @BeforeAll
    static void storeHistory(@TempDir Path folder) throws IOException {
        server = new LocalPostgres(folder, _ -> {});
        var database = server.database("payonce");
        serviceUrl = database.serviceUrl();
        try (Sql owner = new Sql(database.ownerUrl())) {
            owner.run(new ClassPathResource("sql/history.sql").getContentAsString(UTF_8));
        }
    }

    @AfterAll
    static void stopServer() {
        server.close();
    }

    static Stream<Named<Path>> files() {
        return StatementFiles.endingIn(".sql").stream()
                .map(file -> Named.of(file.getFileName().toString(), file));
    }

    @ParameterizedTest
    @MethodSource("files")
    void noScanGrowsWithHistory(Path file) {
        for (SqlFile<?> statement : StatementFiles.loadedFrom(file)) {
            Plan plan = explain(statement.text());

            assertThat(plan.growingScans()).as("%s", statement.path()).isEmpty();
            assertThat(Pattern.compile(INLINED)
                            .matcher(plan.root().toString())
                            .results()
                            .map(call -> call.group(1)))
                    .as("The functions that %s calls", statement.path())
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select seq from payment where idempotency_key = ?::text",
                "select seq from payment where seq + 0 = ?::bigint limit 1",
                "select count(*) from payment where account_seq = ?::int and status = 'succeeded'",
                "select seq from payment where account_seq = ?::int order by amount limit 1",
                "select max(amount) from payment where account_seq = ?::int and created_at < now()",
                "update refund set reason = null where account_seq = ?::int"
            })
    void aScanThatGrowsIsFound(String statement) {
        assertThat(explain(statement).growingScans()).isNotEmpty();
    }

    @ParameterizedTest
    @MethodSource("files")
    void theColumnsAreThoseOfTheResultType(Path file) throws SQLException {
        for (SqlFile<?> statement : StatementFiles.loadedFrom(file)) {
            List<String> expected =
                    statement.columns().stream().map(Field::getName).toList();
            List<String> returned = columnsOf(statement.text());

            // A plain value has no name.
            assertThat(returned.size() == 1 && expected.size() == 1 ? expected : returned)
                    .as("%s", statement.path())
                    .isEqualTo(expected);
        }
    }

    @Test
    void noStatementSpellsOutAListOfStatuses() {
        String status = Stream.of(Status.values()).map(Status::toString).collect(joining("|", "(", ")"));
        Pattern list = Pattern.compile("(in \\(|\\[|\\{)'?%s'?, ?'?%<s\\b".formatted(status));

        assertThat(sourcesWith(list)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "payment, core/payments/store/[^/]*|core/refunds/(accept-refunds|write-refunds|correct-amount).sql",
        "refund, core/refunds/[^/]*",
        "lane, outbox/[^/]*"
    })
    void onePackageWritesEachTable(String table, String writers) {
        Pattern write = Pattern.compile(
                "(update|insert into|delete from) %s\\b|(update|insertInto|deleteFrom)\\(\\s*%<S\\b".formatted(table));

        assertThat(sourcesWith(write)).isNotEmpty().allMatch(file -> file.matches("dev/payonce/(" + writers + ")"));
    }

    /** A statement can use a partial index only while its statuses are those that the index was made with. */
    @Test
    void theSchemaListsTheSameStatusesAsStatus() {
        assertThat(statusesIn("pg_get_indexdef('payment_by_expiry'::regclass)")).isEqualTo(Status.BEFORE_CONFIRM);
        assertThat(statusesIn("pg_get_indexdef('payment_alive_by_unique_key'::regclass)"))
                .isEqualTo(Status.UNPAID);
        assertThat(statusesIn("pg_get_triggerdef(oid) from pg_trigger where tgname = 'keep_batch_outcome'"))
                .isEqualTo(Status.where(Status::isFinal));
        assertThat(statusesIn(
                        "pg_get_constraintdef(oid) from pg_constraint where conname = 'only_marked_can_be_charged'"))
                .isEqualTo(Status.where(
                        status -> !Status.BEFORE_CONFIRM.contains(status) && !Status.UNPAID.contains(status)));
    }

    private static Set<Status> statusesIn(String definition) {
        try (Sql service = new Sql(serviceUrl)) {
            String text = service.run("select " + definition).getFirst();
            return Status.where(status -> text.contains("'" + status + "'"));
        }
    }

    private static List<String> sourcesWith(Pattern pattern) {
        return Stream.of(".sql", ".java")
                .flatMap(suffix -> StatementFiles.endingIn(suffix).stream())
                .filter(file -> pattern.matcher(StatementFiles.read(file)).find())
                .map(StatementFiles::onClassPath)
                .toList();
    }

    /** The role forces a generic plan, so the values of the parameters do not matter. */
    private static Plan explain(String statement) {
        AtomicInteger count = new AtomicInteger();
        String numbered = Pattern.compile("\\?").matcher(statement).replaceAll(_ -> "\\$" + count.incrementAndGet());
        String values = count.get() == 0 ? "" : "(" + String.join(", ", Collections.nCopies(count.get(), "null")) + ")";
        try (Sql service = new Sql(serviceUrl)) {
            service.run("prepare checked as " + numbered);
            String json = service.run("explain (verbose, format json) execute checked" + values)
                    .getFirst();
            return new Plan(JsonMapper.shared().readTree(json).at("/0/Plan"));
        }
    }

    private static List<String> columnsOf(String statement) throws SQLException {
        try (Connection connection = DatabaseUrl.dataSource(serviceUrl).getConnection();
                PreparedStatement prepared = connection.prepareStatement(statement)) {
            ResultSetMetaData columns = prepared.getMetaData();
            List<String> names = new ArrayList<>();
            for (int i = 1; columns != null && i <= columns.getColumnCount(); i++) {
                names.add(columns.getColumnLabel(i));
            }
            return names;
        }
    }
}
