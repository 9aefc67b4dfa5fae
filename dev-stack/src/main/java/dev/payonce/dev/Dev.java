package dev.payonce.dev;

import dev.payonce.dev.Supervisor.Part;
import dev.payonce.dev.cli.Arguments;
import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.PrivateFiles;
import dev.payonce.dev.process.StackException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionException;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;

/** {@code ./payonce dev}: the whole system on loopback, until it is told to stop. */
final class Dev {
    private final Options options;
    private final DataFolder folder;
    private final Path stackFile;
    private final LeftoverProcesses leftovers;
    private final Supervisor supervisor = new Supervisor(this::writeProcessFiles);
    private @Nullable Endpoints endpoints;

    private Dev(Options options) {
        this.options = options;
        folder = DataFolder.open(options.data);
        stackFile = folder.path().resolve("stack.json");
        leftovers = new LeftoverProcesses(folder.path().resolve("processes"));
    }

    static void main(String[] args) throws InterruptedException {
        if (Arguments.printHelpIfAsked(new Options(), List.of(args))) {
            return;
        }
        // Flyway would narrate, and the driver would quote a bad URL with its password.
        LogManager.getLogManager().reset();
        try {
            Options options = Options.parse(List.of(args));
            Settings.refuseLiveKey("--api-key", String.valueOf(options.apiKey));
            Map<String, String> settings = Settings.forServices(System.getenv(), Log::say);
            new Dev(options).run(settings);
        } catch (StackException e) {
            System.err.println(e.getMessage());
            System.exit(1);
        }
    }

    private void run(Map<String, String> settings) throws InterruptedException {
        deleteStackFile();
        int killed = leftovers.kill();
        if (killed > 0) {
            Log.say("Ended " + killed + " processes left by a dev that was killed.");
        }
        requireFreePorts();
        Runtime.getRuntime().addShutdownHook(new Thread(this::stop));
        Endpoints ready;
        try {
            ready = new Stack(options, folder, settings, supervisor).start();
        } catch (CompletionException e) {
            if (supervisor.isStopping()) {
                return;
            }
            // Stopped first, so that the reason comes last.
            supervisor.stop();
            throw explain(e.getCause() == null ? e : e.getCause());
        }
        announce(ready);
        if (options.demo) {
            String key = folder.demoKey();
            Accounts.ensure(ready.database(), "demo", key);
            Log.say("The account demo is making payments. Watch them at " + ready.adminUrl() + "/console.");
            new Demo(ready.apiUrls().getFirst(), key).runUntil(supervisor::isStopping);
        }
        Thread.currentThread().join();
    }

    private void requireFreePorts() {
        int last = options.port + options.portCount() - 1;
        for (int port = options.port; port <= last; port++) {
            if (!Ports.isFree(port)) {
                throw new StackException(
                        "Port %d is in use and dev needs %d to %d, so free it or choose another --port."
                                .formatted(port, options.port, last));
            }
        }
    }

    private synchronized void announce(Endpoints ready) {
        if (!supervisor.isStopping()) {
            endpoints = ready;
            writeProcessFiles(supervisor.parts());
            System.out.println(ready.welcome(stackFile.toString()));
        }
    }

    private synchronized void writeProcessFiles(List<Part> parts) {
        leftovers.record(parts.stream().map(part -> part.child().handle()));
        if (endpoints != null) {
            PrivateFiles.write(stackFile, endpoints.json(parts));
        }
    }

    private synchronized void deleteStackFile() {
        endpoints = null;
        stackFile.toFile().delete();
    }

    private void stop() {
        if (supervisor.parts().stream().anyMatch(part -> part.child().isAlive())) {
            Log.say("Stopping.");
        }
        supervisor.stop();
        deleteStackFile();
    }

    private static StackException explain(Throwable failure) {
        return failure instanceof StackException known
                ? known
                : new StackException("Could not start: " + Log.oneLine(failure), failure);
    }
}
