package dev.payonce.api.client;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.springframework.http.HttpStatus.ACCEPTED;
import static org.springframework.http.HttpStatus.CONFLICT;
import static org.springframework.http.HttpStatus.CREATED;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Fields;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Takes;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.events.Event;
import dev.payonce.core.events.EventId;
import dev.payonce.core.events.Events;
import dev.payonce.core.webhooks.DestinationPolicy;
import dev.payonce.core.webhooks.Endpoints;
import dev.payonce.core.webhooks.SigningSecret;
import dev.payonce.schema.generated.enums.EventType;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** Webhook endpoints, their deliveries, and sending an event again. */
@RestController
record EndpointsController(Callers callers, Endpoints endpoints, Events events, DestinationPolicy destinations) {
    private static final String PATH = "/v1/webhook-endpoints";
    private static final int MAX_URL = 2048;
    private static final int MAX_TEXT = 255;
    private static final int MAX_TYPES = 100;

    @PostMapping(PATH)
    @Takes(body = true)
    void create(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Caller caller = callers.of(request);
        Fields fields = Json.read(request);
        fields.require("url");
        URI url = fields.parsed("url", MAX_URL, EndpointsController::url, "must be like https://example.com/webhooks");
        Optional.ofNullable(url).flatMap(destinations::objection).ifPresent(rule -> fields.refuse("url", rule));
        List<EventType> types = types(fields);
        SigningSecret secret = fields.parsed("secret", MAX_TEXT, SigningSecret::parse, SigningSecret.RULE);
        fields.check();
        Json.send(
                response,
                CREATED,
                endpoints
                        .create(caller, requireNonNull(url), types, secret == null ? SigningSecret.random() : secret)
                        .orElseThrow(() -> Problem.of(
                                CONFLICT,
                                "too_many_endpoints",
                                "An account has at most " + Endpoints.MAX_PER_ACCOUNT
                                        + " endpoints. Delete one first.")));
    }

    @GetMapping(PATH)
    @Takes(query = true)
    void list(HttpServletRequest request, HttpServletResponse response) throws IOException {
        List<Endpoints.Endpoint> all = endpoints.list(callers.of(request));
        Query query = new Query(request.getParameterMap());
        Json.send(response, OK, Page.cut(all, query, Endpoints.Endpoint::createdAt, Endpoints.Endpoint::id));
    }

    @GetMapping(PATH + "/{id}")
    void read(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Json.send(response, OK, endpoints.find(callers.of(request), id).orElseThrow(EndpointsController::notFound));
    }

    @DeleteMapping(PATH + "/{id}")
    void delete(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Json.send(response, OK, endpoints.delete(callers.of(request), id).orElseThrow(EndpointsController::notFound));
    }

    @GetMapping(PATH + "/{id}/deliveries")
    @Takes(query = true)
    void deliveries(@PathVariable String id, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Caller caller = callers.of(request);
        Query query = new Query(request.getParameterMap());
        long after = query.after(Long.MAX_VALUE);
        int limit = query.limit();
        query.check();
        ResultPage<Endpoints.Delivery> found =
                endpoints.deliveries(caller, id, after, limit).orElseThrow(EndpointsController::notFound);
        Json.send(response, OK, Page.of(found, Endpoints.Delivery::seq));
    }

    @PostMapping("/v1/events/{id}/resend")
    @Takes(body = true)
    void resend(@PathVariable String id, HttpServletRequest request, HttpServletResponse response) throws IOException {
        Caller caller = callers.of(request);
        Event event = EventId.parse(id)
                .flatMap(parsed -> events.find(caller, parsed))
                .orElseThrow(() -> Problem.notFound("event"));
        Fields fields = Json.readIfAny(request);
        String endpointId = fields.text("endpoint_id", MAX_TEXT);
        if (endpointId != null && endpoints.find(caller, endpointId).isEmpty()) {
            fields.refuse("endpoint_id", "must be the id of one of your endpoints");
        }
        fields.check();
        Json.send(response, ACCEPTED, Map.of("id", id, "endpoints", endpoints.resend(caller, event, endpointId)));
    }

    private static Optional<URI> url(String text) {
        try {
            return Optional.of(new URI(new URI(text.strip()).toASCIIString()));
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    private static @Nullable List<EventType> types(Fields fields) {
        List<JsonNode> names = fields.array("event_types", MAX_TYPES);
        if (names == null) {
            return null;
        }
        Set<EventType> types = new LinkedHashSet<>();
        for (int i = 0; i < names.size(); i++) {
            EventType type =
                    EventType.lookupLiteral(names.get(i).asString("").strip().toLowerCase(Locale.ROOT));
            if (type == null) {
                fields.refuse(
                        "event_types",
                        Integer.toString(i),
                        "must be one of "
                                + Stream.of(EventType.values())
                                        .map(EventType::getLiteral)
                                        .collect(joining(", ")));
            } else {
                types.add(type);
            }
        }
        return List.copyOf(types);
    }

    private static Problem notFound() {
        return Problem.notFound("endpoint");
    }
}
