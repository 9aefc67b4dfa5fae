package dev.payonce.bench;

import dev.payonce.bench.textbook.TextbookApi;
import dev.payonce.bench.textbook.TextbookRelay;
import dev.payonce.bench.textbook.TextbookWorker;
import dev.payonce.dev.Program;

/** The same services, but with one transaction for each step of each payment and one message for each payment. */
final class Textbook implements Design {
    private static final int API_CONNECTIONS = 16;
    private static final int RELAY_THREADS = 4;
    private static final int WORKER_CONNECTIONS = 16;

    @Override
    public String name() {
        return "textbook";
    }

    @Override
    public Program program(Role role, Program payonce) {
        return switch (role) {
            case API -> replace(payonce, TextbookApi.class, API_CONNECTIONS);
            case RELAY ->
                replace(payonce, TextbookRelay.class, RELAY_THREADS + 1).env(TextbookRelay.THREADS, RELAY_THREADS);
            case WORKER -> replace(payonce, TextbookWorker.class, WORKER_CONNECTIONS);
        };
    }

    private static Program replace(Program payonce, Class<?> main, int connections) {
        // Java stops reading options at the main class, so the product's jar, which follows it, is not run.
        return payonce.jvmOptions("-cp", System.getProperty("java.class.path"), main.getName())
                .env("PAYONCE_DATABASE_POOL_SIZE", connections);
    }
}
