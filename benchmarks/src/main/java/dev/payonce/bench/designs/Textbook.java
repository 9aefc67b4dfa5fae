package dev.payonce.bench.designs;

import dev.payonce.bench.systems.Design;
import dev.payonce.bench.systems.Network;
import dev.payonce.bench.systems.Role;
import dev.payonce.dev.process.Program;
import dev.payonce.rivals.textbook.TextbookApi;
import dev.payonce.rivals.textbook.TextbookRelay;
import dev.payonce.rivals.textbook.TextbookWorker;

/** The same services, but with one transaction for each step of each payment and one message for each payment. */
public final class Textbook implements Design {
    @Override
    public String name() {
        return "textbook";
    }

    @Override
    public Program program(Role role, Program payonce, Network network) {
        int connections = network.choose(16, 32);
        int relayThreads = network.choose(4, 12);
        return switch (role) {
            case API -> Design.replace(payonce, TextbookApi.class, connections);
            case RELAY ->
                Design.replace(payonce, TextbookRelay.class, relayThreads + 1).env(TextbookRelay.THREADS, relayThreads);
            case WORKER -> Design.replace(payonce, TextbookWorker.class, connections);
            case APP -> throw new IllegalArgumentException("The textbook design has three services.");
        };
    }
}
