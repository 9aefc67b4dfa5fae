package dev.payonce.rig;

import dev.payonce.dev.process.Program;
import dev.payonce.rig.Rig.Role;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Where a rig's programs run: in processes of their own, or in the tests' JVM. */
public interface Host {
    Host PROCESSES = new ProcessHost();

    /** Launches a service with the program's variables. */
    Service service(Role role, Program program, Consumer<String> log);

    Service simulator(int port, Consumer<String> log);

    QueueServer sqs(Consumer<String> log);

    /** PostgreSQL is a process on every host. Its files go into the folder. */
    DatabaseServer postgres(Path folder, Consumer<String> log);
}
