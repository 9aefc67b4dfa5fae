package dev.payonce.chaos;

import dev.payonce.rig.Client;
import dev.payonce.rig.Feed;
import dev.payonce.rig.Receiver;
import dev.payonce.rig.Rig;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;

/** A reader of the feed and an endpoint that fails a fifth of its requests. Each must get every event. */
final class EventConsumers implements AutoCloseable {
    private static final int FAILS_ONE_IN = 5;

    /** How many events were written, and how many of them each of the two lacks. */
    record Counts(long written, long notInFeed, long notAtEndpoint) {}

    private record Event(String id, String type, int version) {}

    private final Client client;
    private final Feed feed;
    private final Receiver receiver = new Receiver();
    private final ScheduledExecutorService reader =
            Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());

    @SuppressWarnings("FutureReturnValueIgnored") // If the reader fails, the last read fails too.
    EventConsumers(Client client, long seed) {
        this.client = client;
        Random random = new Random(seed);
        receiver.answering(exchange -> Receiver.status(random.nextInt(FAILS_ONE_IN) == 0 ? 500 : 204)
                        .answer(exchange))
                .subscribe(client);
        feed = new Feed(client);
        reader.scheduleWithFixedDelay(feed::catchUp, 0, 200, TimeUnit.MILLISECONDS);
    }

    /** What a restore undid may have reached them too, and must not stand in for an event that is there now. */
    Counts count(Rig rig) {
        long written = rig.count("select count(*) from event");
        Set<Event> present = firstOfEachId(new Feed(client).catchUp());
        return new Counts(
                written, written - common(present, feed.catchUp()), written - common(present, receiver.taken()));
    }

    private static long common(Set<Event> present, List<JsonNode> received) {
        return firstOfEachId(received).stream().filter(present::contains).count();
    }

    /** A client drops an event whose id it has seen. */
    private static Set<Event> firstOfEachId(List<JsonNode> events) {
        Map<String, Event> byId = new HashMap<>();
        for (JsonNode json : events) {
            String id = json.path("id").asString();
            byId.putIfAbsent(
                    id,
                    new Event(
                            id,
                            json.path("type").asString(),
                            json.at("/data/version").asInt()));
        }
        return Set.copyOf(byId.values());
    }

    @Override
    public void close() {
        reader.shutdownNow();
        receiver.close();
    }
}
