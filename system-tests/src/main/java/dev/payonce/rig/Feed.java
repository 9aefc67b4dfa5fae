package dev.payonce.rig;

import java.util.ArrayList;
import java.util.List;
import tools.jackson.databind.JsonNode;

/** A reader that follows an account's feed with one cursor. */
public final class Feed {
    private final Client client;
    private final List<JsonNode> events = new ArrayList<>();
    private String cursor = "";

    public Feed(Client client) {
        this.client = client;
    }

    /** Reads up to the end, and returns all that it has ever read. */
    public synchronized List<JsonNode> catchUp() {
        JsonNode page;
        do {
            page = client.insist("GET", path(), null).ok().json();
            page.path("data").forEach(events::add);
            cursor = "&cursor=" + page.path("next_cursor").asString();
        } while (!page.path("data").isEmpty());
        return List.copyOf(events);
    }

    /** The request for the next page. */
    public synchronized String path() {
        return "/v1/events?limit=1000" + cursor;
    }
}
