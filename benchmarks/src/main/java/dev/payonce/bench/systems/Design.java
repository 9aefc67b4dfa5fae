package dev.payonce.bench.systems;

import dev.payonce.dev.process.Program;
import java.util.List;

/** A system under test. */
public interface Design {
    String name();

    /** The program for one role, given Payonce's own with its database, queue and gateway already set. */
    Program program(Role role, Program payonce, Network network);

    default List<Role> roles() {
        return List.of(Role.API, Role.RELAY, Role.WORKER);
    }

    /** Where a row stands for work that is unfinished. */
    default String workTable() {
        return "outbox";
    }

    /** Adds what it needs to Payonce's schema. */
    default void prepare(Tables tables) {}

    /** Runs a rival's main class with the settings of Payonce's program. */
    static Program replace(Program payonce, Class<?> main, int connections) {
        // Java stops reading options at the main class, so the product's jar, which follows it, is not run.
        return payonce.jvmOptions("-cp", System.getProperty("java.class.path"), main.getName())
                .env("PAYONCE_DATABASE_POOL_SIZE", connections);
    }
}
