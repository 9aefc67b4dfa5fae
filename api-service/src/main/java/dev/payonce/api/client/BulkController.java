package dev.payonce.api.client;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.OK;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.payonce.api.http.Admission;
import dev.payonce.api.http.Fields;
import dev.payonce.api.http.IdempotencyKey;
import dev.payonce.api.http.Json;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Takes;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Acceptance;
import dev.payonce.core.payments.PaymentInserts;
import dev.payonce.core.payments.PaymentRequest;
import dev.payonce.core.payments.PaymentView;
import dev.payonce.core.payments.Submission;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jooq.exception.DataAccessException;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.JsonNode;

/** Accepts many payments in one request and one commit. Each gets the answer that it would have got alone. */
@RestController
record BulkController(Callers callers, StoredKeys keys, PaymentInserts inserts, Admission admission) {
    private static final int MAX_ITEMS = 1000;

    /** Classes of SQLSTATE: a bad value, a broken constraint, a limit exceeded. */
    private static final Set<String> BAD_DATA = Set.of("22", "23", "54");

    private record Item(IdempotencyKey key, PaymentRequest request) {}

    @JsonInclude(JsonInclude.Include.NON_NULL)
    record Result(int status, boolean replayed, @Nullable PaymentView payment, Problem.@Nullable View error) {
        static Result of(Supplier<Acceptance> acceptance) {
            try {
                Outcome outcome = Outcome.of(acceptance.get());
                return new Result(
                        Outcome.status(outcome.payment()).value(),
                        outcome.replayed(),
                        PaymentView.of(outcome.payment()),
                        null);
            } catch (Problem problem) {
                return of(problem);
            }
        }

        static Result of(Problem problem) {
            return new Result(problem.body().status(), false, null, problem.body());
        }
    }

    @PostMapping("/v1/payments/bulk")
    @Takes(body = true)
    void create(HttpServletRequest request, HttpServletResponse response) throws IOException {
        Caller caller = callers.of(request);
        try (var _ = admission.toAcceptInBulk()) {
            Fields body = Json.readBulk(request);
            body.require("payments");
            List<JsonNode> items = body.array("payments", MAX_ITEMS);
            body.check();
            Json.send(response, OK, Map.of("results", accept(caller, requireNonNull(items))));
        }
    }

    private Collection<Result> accept(Caller caller, List<JsonNode> items) {
        Map<Integer, Result> results = new TreeMap<>();
        Map<Integer, Item> valid = new TreeMap<>();
        for (int i = 0; i < items.size(); i++) {
            try {
                Fields fields = Json.item(items.get(i));
                valid.put(i, new Item(IdempotencyKey.of(fields), PaymentParser.parse(fields, true)));
            } catch (Problem problem) {
                results.put(i, Result.of(problem));
            }
        }
        var accepted =
                acceptAll(submissions(caller, List.copyOf(valid.values()))).iterator();
        for (int i : valid.keySet()) {
            Optional<Acceptance> acceptance = accepted.next();
            results.put(
                    i,
                    Result.of(() -> acceptance.orElseThrow(() -> Problem.unavailable(
                            "database_unavailable", "This item could not be answered together with the others."))));
        }
        return results.values();
    }

    private List<Submission> submissions(Caller caller, List<Item> items) {
        List<String> stored =
                keys.ofPayments(caller, items.stream().map(Item::key).toList());
        return IntStream.range(0, items.size())
                .mapToObj(i -> Submission.of(caller, stored.get(i), items.get(i).request(), true))
                .toList();
    }

    /** If the database refuses the whole for its data, halving finds the items that are to blame. */
    private List<Optional<Acceptance>> acceptAll(List<Submission> submissions) {
        try {
            return inserts.acceptAll(submissions);
        } catch (DataAccessException e) {
            if (!BAD_DATA.contains(e.sqlState().substring(0, 2))) {
                throw e;
            }
            int half = submissions.size() / 2;
            return half == 0
                    ? List.of(Optional.empty())
                    : Stream.of(submissions.subList(0, half), submissions.subList(half, submissions.size()))
                            .flatMap(part -> acceptAll(part).stream())
                            .toList();
        }
    }
}
