package dev.payonce.api.client;

import static org.springframework.http.HttpStatus.GONE;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Admission;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Query;
import dev.payonce.api.http.Takes;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.events.Event;
import dev.payonce.core.events.Event.Cursor;
import dev.payonce.core.events.Events;
import dev.payonce.core.payments.Payment;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;

/** The feed, and a payment's timeline. */
@RestController
record EventsController(Lookup lookup, Events events, Admission admission) {
    @GetMapping("/v1/events")
    @Takes(query = true)
    void feed(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Caller caller = lookup.callers().of(request);
        Query query = new Query(request.getParameterMap());
        long[] cursor = query.cursor(3);
        int limit = query.limit();
        query.check();
        try (var _ = admission.toList()) {
            Events.Feed feed = events.feed(
                            caller, cursor == null ? null : new Cursor(cursor[0], cursor[1], version(cursor[2])), limit)
                    .orElseThrow(
                            () -> Problem.of(
                                    GONE,
                                    "cursor_expired",
                                    "Events after this cursor are over 90 days old and have been deleted. Start again without it."));
            Cursor next = feed.next();
            Json.send(
                    response,
                    OK,
                    new Page<>(
                            feed.events().stream().map(Event::view).toList(),
                            Page.cursor(next.place(), next.subject(), next.version())));
        }
    }

    @GetMapping("/v1/payments/{id}/events")
    @Takes(query = true)
    void timeline(@PathVariable String id, HttpServletRequest request, HttpServletResponse response)
            throws IOException {
        Payment payment = lookup.find(id, request);
        Query query = new Query(request.getParameterMap());
        long after = query.after(0);
        int limit = query.limit();
        query.check();
        try (var _ = admission.toList()) {
            ResultPage<Event> found = events.timeline(payment, version(after), limit);
            Json.send(
                    response, OK, Page.of(found, event -> new long[] {event.id().version()}, Event::view));
        }
    }

    private static int version(long number) {
        return Math.clamp(number, 0, Integer.MAX_VALUE);
    }
}
