package dev.payonce.core.requests;

import static java.util.Objects.requireNonNullElseGet;

import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Acceptance;
import dev.payonce.core.payments.PaymentRequest;
import dev.payonce.core.payments.Submission;
import dev.payonce.core.payments.store.PaymentInserts;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jooq.exception.DataAccessException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Validates many payments and accepts the valid ones in one commit. Each gets the result that it would get alone. */
public record BulkIntake(PaymentParser parser, KeySpellings spellings, OptionCheck options, PaymentInserts inserts) {
    /** Classes of SQLSTATE: a bad value, a broken constraint, a limit exceeded. */
    private static final Set<String> BAD_DATA = Set.of("22", "23", "54");

    public sealed interface Result {}

    public record Submitted(Acceptance acceptance) implements Result {}

    public record Invalid(InvalidRequest reason) implements Result {}

    /** The database gave no result for this item. It may be sent again. */
    public record Undecided() implements Result {}

    /** Returns one result for each item, in the same order. */
    public List<Result> accept(Caller caller, List<JsonNode> items) {
        Map<Integer, Result> invalid = new HashMap<>();
        List<IdempotencyKey> keys = new ArrayList<>();
        List<PaymentRequest> requests = new ArrayList<>();
        for (int i = 0; i < items.size(); i++) {
            try {
                Fields fields = fields(items.get(i));
                IdempotencyKey key = IdempotencyKey.of(fields);
                requests.add(parser.parse(fields, true));
                keys.add(key);
            } catch (InvalidRequest reason) {
                invalid.put(i, new Invalid(reason));
            }
        }
        List<String> storedKeys = spellings.ofPayments(caller, keys);
        List<Submission> submissions = IntStream.range(0, requests.size())
                .mapToObj(i -> Submission.of(caller, storedKeys.get(i), requests.get(i), true))
                .toList();
        var submitted = submit(submissions).iterator();
        return IntStream.range(0, items.size())
                .mapToObj(i -> requireNonNullElseGet(invalid.get(i), submitted::next))
                .toList();
    }

    private static Fields fields(JsonNode item) {
        if (JsonMapper.shared().writeValueAsBytes(item).length > Fields.MAX_BYTES) {
            throw new InvalidRequest(InvalidRequest.Kind.TOO_LARGE, List.of());
        }
        return new Fields(item);
    }

    private List<Result> submit(List<Submission> submissions) {
        List<Optional<InvalidRequest>> refusals = options.refusals(submissions);
        var inserted = insert(IntStream.range(0, submissions.size())
                        .filter(i -> refusals.get(i).isEmpty())
                        .mapToObj(submissions::get)
                        .toList())
                .iterator();
        return refusals.stream()
                .map(refusal -> refusal.<Result>map(Invalid::new).orElseGet(inserted::next))
                .toList();
    }

    /** If the database refuses the data, each half is tried alone, until only the bad items are left out. */
    private List<Result> insert(List<Submission> submissions) {
        try {
            return inserts.acceptAll(submissions).stream()
                    .map(acceptance -> acceptance.<Result>map(Submitted::new).orElseGet(Undecided::new))
                    .toList();
        } catch (DataAccessException e) {
            if (!BAD_DATA.contains(e.sqlState().substring(0, 2))) {
                throw e;
            }
            int half = submissions.size() / 2;
            return half == 0
                    ? List.of(new Undecided())
                    : Stream.of(submissions.subList(0, half), submissions.subList(half, submissions.size()))
                            .flatMap(part -> insert(part).stream())
                            .toList();
        }
    }
}
