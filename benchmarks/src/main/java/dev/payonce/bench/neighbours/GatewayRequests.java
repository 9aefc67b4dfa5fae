package dev.payonce.bench.neighbours;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.groupingBy;

import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.Tables;
import java.time.Instant;
import java.util.List;

/** The requests about payments that reached the gateway in some period, from the simulator's own log. */
record GatewayRequests(List<Request> inOrder) {
    /** Each operation has an endpoint of its own. */
    record Request(Instant at, String operation) {}

    static GatewayRequests between(Instant from, Instant to, RunningSystem system) {
        // A call is followed by a change of its payment, and until then the payment is leased.
        String touched = """
                select id from payment
                where updated_at >= '%s' or seq in (select id from outbox where state = 'leased')""".formatted(from);
        try (Tables tables = system.connect()) {
            return new GatewayRequests(tables.column(touched).stream()
                    .flatMap(id -> system.gateway().requests(LoadRun.paymentId(id)).stream())
                    .map(logged -> new Request(
                            Instant.parse(logged.path("at").asString()),
                            logged.path("operation").asString()))
                    .filter(request ->
                            !request.at().isBefore(from) && request.at().isBefore(to))
                    .sorted(comparing(Request::at))
                    .toList());
        }
    }

    /** In any second, wherever it begins. */
    int mostInASecond() {
        int most = 0;
        int first = 0;
        for (int last = 0; last < inOrder.size(); last++) {
            while (!inOrder.get(first)
                    .at()
                    .plusSeconds(1)
                    .isAfter(inOrder.get(last).at())) {
                first++;
            }
            most = Math.max(most, last - first + 1);
        }
        return most;
    }

    int mostInASecondToOneEndpoint() {
        return inOrder.stream().collect(groupingBy(Request::operation)).values().stream()
                .mapToInt(requests -> new GatewayRequests(requests).mostInASecond())
                .max()
                .orElse(0);
    }
}
