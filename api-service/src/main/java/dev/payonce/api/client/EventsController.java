package dev.payonce.api.client;

import static org.springframework.http.HttpStatus.GONE;

import dev.payonce.api.http.Admission;
import dev.payonce.api.http.NeedsScope;
import dev.payonce.api.http.Page;
import dev.payonce.api.http.Problems;
import dev.payonce.api.http.Query;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.accounts.Scope;
import dev.payonce.core.events.Event;
import dev.payonce.core.events.Event.Cursor;
import dev.payonce.core.events.Events;
import dev.payonce.core.payments.Payment;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;

/** The feed of an account's events, and the events of one payment. */
@Controller
record EventsController(Events events, Admission admission) {
    private static final String EXPIRED =
            "Events after this cursor are over 90 days old and have been deleted. Start again without it.";

    @GetMapping("/v1/events")
    @NeedsScope(Scope.READ)
    Page<Event.View> feed(Caller caller, Query query) {
        long[] cursor = query.cursor(3);
        int limit = query.limit();
        query.check();
        admission.admitList();
        Cursor after = cursor == null ? null : new Cursor(cursor[0], cursor[1], version(cursor[2]));
        Events.Feed feed =
                events.feed(caller, after, limit).orElseThrow(() -> Problems.of(GONE, "cursor_expired", EXPIRED));
        Cursor next = feed.next();
        return new Page<>(feed.events(), Page.cursor(next.place(), next.subject(), next.version())).map(Event::view);
    }

    @GetMapping("/v1/payments/{id}/events")
    @NeedsScope(Scope.READ)
    Page<Event.View> timeline(Payment payment, Query query) {
        long after = query.after(0);
        int limit = query.limit();
        query.check();
        admission.admitList();
        ResultPage<Event> found = events.timeline(payment, version(after), limit);
        return Page.of(found, event -> event.id().version()).map(Event::view);
    }

    private static int version(long number) {
        return Math.clamp(number, 0, Integer.MAX_VALUE);
    }
}
