package dev.payonce.simulator;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The lists that can hold somebody else's object that no client can decode. The ledger keeps an inert stand-in for
 * it, known by its id, so that it is paged like any other.
 */
enum Malformed {
    @JsonProperty("payment_intents")
    INTENT,
    @JsonProperty("refunds")
    REFUND,
    @JsonProperty("events")
    EVENT;

    private static final String ID_INFIX = "_malformed";
    private static final int PREFIX_LENGTH = 2;

    record Request(@Nullable Malformed resource) {}

    void insert(Ledger ledger, long at) {
        switch (this) {
            case INTENT -> ledger.intents.put(intent(ledger.intents.nextId("pi" + ID_INFIX), at));
            case REFUND ->
                ledger.refunds.put(new Refund(
                        ledger.refunds.nextId("re" + ID_INFIX),
                        "",
                        at / 1000,
                        0,
                        "",
                        null,
                        Map.of(),
                        Refund.Status.FAILED,
                        0));
            case EVENT -> ledger.events.add(at, Event.Type.INTENT_SUCCEEDED, intent("pi" + ID_INFIX, at));
        }
    }

    static boolean is(Resource resource) {
        return resource.id().startsWith(ID_INFIX, PREFIX_LENGTH);
    }

    static ObjectNode json(String object, String id, long created) {
        var json = Json.object().put("id", id).put("object", object).put("created", created);
        json.putObject("amount").put("value", "unknown");
        return json.putNull("currency").putNull("status").putNull("metadata");
    }

    private static Intent intent(String id, long at) {
        return Intent.create(new Intent.Terms(id, at / 1000, 0, "", "", null, null, null, null, Map.of(), null), null)
                .cancel(null);
    }
}
