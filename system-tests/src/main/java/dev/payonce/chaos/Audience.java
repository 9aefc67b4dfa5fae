package dev.payonce.chaos;

import dev.payonce.rig.Client;
import dev.payonce.rig.Feed;
import dev.payonce.rig.Receiver;
import dev.payonce.rig.Rig;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** A reader of the feed and an endpoint that fails a fifth of its requests. Between them, each must get every event. */
final class Audience implements AutoCloseable {
    private static final int FAILS_ONE_IN = 5;

    /** How many events were written, and how many of them each of the two lacks. */
    record Tally(long written, long notInFeed, long notAtEndpoint) {}

    private final Feed feed;
    private final Receiver receiver = new Receiver();
    private final ScheduledExecutorService reader =
            Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());

    @SuppressWarnings("FutureReturnValueIgnored") // If the reader fails, the last read fails too.
    Audience(Client client, long seed) {
        Random random = new Random(seed);
        receiver.answering(exchange -> Receiver.status(random.nextInt(FAILS_ONE_IN) == 0 ? 500 : 204)
                        .answer(exchange))
                .subscribe(client);
        feed = new Feed(client);
        reader.scheduleWithFixedDelay(feed::catchUp, 0, 200, TimeUnit.MILLISECONDS);
    }

    Tally tally(Rig rig) {
        long written = rig.count("select count(*) from event");
        return new Tally(written, written - distinct(feed.catchUp()), written - distinct(receiver.taken()));
    }

    private static long distinct(List<JsonNode> events) {
        return events.stream()
                .map(event -> event.path("id").asString())
                .distinct()
                .count();
    }

    @Override
    public void close() {
        reader.shutdownNow();
        receiver.close();
    }
}
