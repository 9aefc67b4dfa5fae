package dev.payonce.rig;

import dev.payonce.dev.parts.Programs;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Program;
import dev.payonce.rig.Rig.Role;
import java.nio.file.Path;
import java.util.function.Consumer;

/** Runs each program from its jar, in a JVM of its own that can be killed or frozen. */
final class ProcessHost implements Host {
    record ChildService(Child child) implements Service {
        @Override
        public void launch() {
            child.start().thaw();
        }

        @Override
        public void awaitReady() {
            child.awaitReady();
        }

        @Override
        public void stop() {
            child.stop();
        }

        @Override
        public void discard() {
            child.kill();
        }
    }

    @Override
    public Service service(Role role, Program program, Consumer<String> log) {
        return start(program, log);
    }

    @Override
    public Service simulator(int port, Consumer<String> log) {
        return start(Programs.simulator(port), log);
    }

    @Override
    public QueueServer sqs(Consumer<String> log) {
        return new LocalSqs(log);
    }

    @Override
    public DatabaseServer postgres(Path folder, Consumer<String> log) {
        return new LocalPostgres(folder, log);
    }

    private static Service start(Program program, Consumer<String> log) {
        return new ChildService(program.jvmOptions(Program.QUICK_JIT).start(log));
    }
}
