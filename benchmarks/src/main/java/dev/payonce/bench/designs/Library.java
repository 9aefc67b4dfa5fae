package dev.payonce.bench.designs;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.bench.systems.Design;
import dev.payonce.bench.systems.Network;
import dev.payonce.bench.systems.Role;
import dev.payonce.bench.systems.Tables;
import dev.payonce.dev.parts.Postgres;
import dev.payonce.dev.process.Program;
import dev.payonce.rivals.library.DbSchedulerApp;
import dev.payonce.rivals.library.ModulithApp;
import dev.payonce.rivals.library.NamastackApp;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.springframework.core.io.ClassPathResource;

/**
 * A rival that is built on a library and runs as one process.
 *
 * @param schema the resource that creates the library's tables
 */
public record Library(String name, Class<?> main, String schema, String workTable) implements Design {
    public static final Library NAMASTACK =
            new Library("namastack", NamastackApp.class, "schema/postgres/outbox-tables.sql", "outbox_record");
    public static final Library MODULITH = new Library(
            "modulith",
            ModulithApp.class,
            "org/springframework/modulith/events/jdbc/schemas/v2/schema-postgresql.sql",
            "event_publication");
    public static final Library DB_SCHEDULER =
            new Library("db-scheduler", DbSchedulerApp.class, "db-scheduler.sql", "scheduled_tasks");

    @Override
    public List<Role> roles() {
        return List.of(Role.APP);
    }

    @Override
    public Program program(Role role, Program payonce, Network network) {
        // The heap of Payonce's three services together.
        payonce.jvmOptions("-Xms384m", "-Xmx" + network.choose(768, 1024) + "m");
        return Design.replace(payonce, main, network.choose(24, 48))
                // With an instant gateway, more would only queue for the database.
                .env("PAYONCE_WORKER_SLOTS", network.choose(100, Network.DISTANT_SLOTS))
                // Its guide's 30 are for a handler that does not wait.
                .env(NamastackApp.EXECUTORS, network.choose(30, 200));
    }

    @Override
    public void prepare(Tables tables) {
        try {
            tables.execute(new ClassPathResource(schema).getContentAsString(UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Its table is vacuumed as hard as Payonce's outbox.
        tables.execute("""
            alter table %s set (
                autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 2000,
                autovacuum_vacuum_cost_delay = 0, vacuum_index_cleanup = on, vacuum_truncate = false);
            grant select, insert, update, delete on all tables in schema public to %s
            """.formatted(workTable, Postgres.SERVICE_ROLE));
    }
}
