package dev.payonce.api.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.stream.Collectors.joining;
import static org.springframework.http.HttpStatus.ACCEPTED;
import static org.springframework.http.HttpStatus.CONFLICT;
import static org.springframework.http.HttpStatus.CREATED;

import dev.payonce.api.http.Body;
import dev.payonce.api.http.JsonReply;
import dev.payonce.api.http.NeedsScope;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Problems;
import dev.payonce.api.http.Query;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.accounts.Scope;
import dev.payonce.core.events.Event;
import dev.payonce.core.events.EventId;
import dev.payonce.core.events.Events;
import dev.payonce.core.requests.Fields;
import dev.payonce.core.webhooks.DestinationPolicy;
import dev.payonce.core.webhooks.EndpointChanges;
import dev.payonce.core.webhooks.Endpoints;
import dev.payonce.core.webhooks.Endpoints.Endpoint;
import dev.payonce.core.webhooks.SigningSecret;
import dev.payonce.core.webhooks.WebhookUrl;
import dev.payonce.schema.generated.enums.EventType;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import tools.jackson.databind.JsonNode;

/** Webhook endpoints, their deliveries, and sending events again. */
@Controller
record EndpointsController(
        Endpoints endpoints, EndpointChanges changes, Events events, DestinationPolicy destinations) {
    private static final String PATH = "/v1/webhook-endpoints";
    private static final int MAX_URL = 2048;
    private static final int MAX_TEXT = 255;
    private static final int MAX_TYPES = 100;
    private static final Duration DEFAULT_OVERLAP = Duration.ofDays(1);
    private static final int MAX_OVERLAP_SECONDS = 30 * 24 * 60 * 60;
    private static final String TYPE_NAMES =
            Stream.of(EventType.values()).map(EventType::getLiteral).collect(joining(", "));

    @PostMapping(PATH)
    @NeedsScope(Scope.WEBHOOKS)
    JsonReply create(Caller caller, Body body) throws IOException {
        Fields fields = body.fields();
        fields.require("url");
        WebhookUrl url = url(fields);
        if (url != null && url.isMasked()) {
            fields.refuse("url", "must have the real user and password in place of ***");
        }
        List<EventType> types = types(fields);
        SigningSecret secret = secret(fields);
        fields.check();
        String full = "An account has at most " + Endpoints.MAX_PER_ACCOUNT + " endpoints. Delete one first.";
        return endpoints
                .create(caller, requireNonNull(url), types, secret)
                .map(endpoint -> new JsonReply(CREATED, endpoint))
                .orElseThrow(() -> Problems.of(CONFLICT, "too_many_endpoints", full));
    }

    @GetMapping(PATH)
    @NeedsScope(Scope.WEBHOOKS)
    Page<Endpoint> list(Caller caller, Query query) {
        return query.pageOf(endpoints.list(caller), Endpoint::createdAt, Endpoint::id);
    }

    @GetMapping(PATH + "/{id}")
    @NeedsScope(Scope.WEBHOOKS)
    Endpoint read(Caller caller, @PathVariable String id) {
        return found(endpoints.find(caller, id));
    }

    @PatchMapping(PATH + "/{id}")
    @NeedsScope(Scope.WEBHOOKS)
    Endpoint update(Caller caller, @PathVariable String id, Body body) throws IOException {
        Fields fields = body.fields();
        var update = new EndpointChanges.Update(
                url(fields),
                fields.mentions("event_types") ? requireNonNullElse(types(fields), List.of()) : null,
                fields.has("enabled") ? fields.flag("enabled") : null);
        fields.check();
        return found(changes.update(caller, id, update));
    }

    @PostMapping(PATH + "/{id}/rotate-secret")
    @NeedsScope(Scope.WEBHOOKS)
    Endpoint rotateSecret(Caller caller, @PathVariable String id, Body body) throws IOException {
        Fields fields = body.fieldsIfAny();
        Integer seconds = fields.integer("overlap_seconds", 0, MAX_OVERLAP_SECONDS, "seconds");
        SigningSecret secret = secret(fields);
        fields.check();
        Duration overlap = seconds == null ? DEFAULT_OVERLAP : Duration.ofSeconds(seconds);
        return found(changes.rotateSecret(caller, id, secret, overlap));
    }

    @PostMapping(PATH + "/{id}/replay")
    @NeedsScope(Scope.WEBHOOKS)
    JsonReply replay(Caller caller, @PathVariable String id, Body body) throws IOException {
        Fields fields = body.fields();
        fields.require("from");
        Instant from = fields.time("from");
        fields.check();
        return new JsonReply(ACCEPTED, found(changes.replay(caller, id, requireNonNull(from))));
    }

    @DeleteMapping(PATH + "/{id}")
    @NeedsScope(Scope.WEBHOOKS)
    Endpoint delete(Caller caller, @PathVariable String id) {
        return found(changes.delete(caller, id));
    }

    @GetMapping(PATH + "/{id}/deliveries")
    @NeedsScope(Scope.WEBHOOKS)
    Page<Endpoints.Delivery> deliveries(Caller caller, @PathVariable String id, Query query) {
        return query.newestFirst(
                (after, limit) -> found(endpoints.deliveries(caller, id, after, limit)), Endpoints.Delivery::seq);
    }

    @PostMapping("/v1/events/{id}/resend")
    @NeedsScope(Scope.WEBHOOKS)
    JsonReply resend(Caller caller, @PathVariable String id, Body body) throws IOException {
        Event event = EventId.parse(id)
                .flatMap(parsed -> events.find(caller, parsed))
                .orElseThrow(() -> Problems.notFound("event"));
        Fields fields = body.fieldsIfAny();
        String endpointId = fields.nonBlankText("endpoint_id", MAX_TEXT);
        if (endpointId != null && endpoints.find(caller, endpointId).isEmpty()) {
            fields.refuse("endpoint_id", "must be the id of one of your endpoints");
        }
        fields.check();
        return new JsonReply(ACCEPTED, Map.of("id", id, "endpoints", endpoints.resend(caller, event, endpointId)));
    }

    private @Nullable WebhookUrl url(Fields fields) {
        WebhookUrl url = fields.parsed("url", MAX_URL, WebhookUrl::parse, WebhookUrl.RULE);
        Optional.ofNullable(url).flatMap(destinations::objection).ifPresent(rule -> fields.refuse("url", rule));
        return url;
    }

    /** The client's own, or else a new one. */
    private static SigningSecret secret(Fields fields) {
        return requireNonNullElseGet(
                fields.parsed("secret", MAX_TEXT, SigningSecret::parse, SigningSecret.RULE), SigningSecret::random);
    }

    private static @Nullable List<EventType> types(Fields fields) {
        List<JsonNode> names = fields.array("event_types", MAX_TYPES);
        if (names == null) {
            return null;
        }
        Set<EventType> types = new LinkedHashSet<>();
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i).asString("").strip().toLowerCase(Locale.ROOT);
            EventType type = EventType.lookupLiteral(name);
            if (type == null) {
                fields.refuse("event_types", Integer.toString(i), "must be one of " + TYPE_NAMES);
            } else {
                types.add(type);
            }
        }
        return List.copyOf(types);
    }

    private static <T> T found(Optional<T> ofEndpoint) {
        return ofEndpoint.orElseThrow(() -> Problems.notFound("endpoint"));
    }
}
