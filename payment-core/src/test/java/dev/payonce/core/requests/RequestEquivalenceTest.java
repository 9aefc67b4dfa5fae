package dev.payonce.core.requests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.GatewayLimits;
import dev.payonce.core.payments.PaymentRequest;
import dev.payonce.core.payments.Submission;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import tools.jackson.databind.json.JsonMapper;

/** Two requests share a fingerprint exactly when they mean the same. */
class RequestEquivalenceTest {
    private static final PaymentParser PARSER =
            new PaymentParser(new GatewayLimits(_ -> Optional.empty(), _ -> Map.of(), 1, 1, 1, 1));
    private static final List<String> TEXTS = List.of("description", "reference", "batch");

    /** Few values, chosen to collide if fields or their boundaries were confused. */
    @Provide
    Arbitrary<Map<String, Object>> requests() {
        Arbitrary<String> text = Arbitraries.of("", "a", "A", "a ", "é", "😀", "batch", "metadata.a");
        return Combinators.combine(
                        Arbitraries.of(100, 1000),
                        Arbitraries.of("USD", "JPY"),
                        Arbitraries.maps(Arbitraries.of(TEXTS), text).ofMaxSize(3),
                        Arbitraries.maps(text, text).ofMaxSize(3),
                        Arbitraries.of(true, false))
                .as((amount, currency, texts, metadata, bulk) -> {
                    Map<String, Object> request = new TreeMap<>(texts);
                    request.putAll(Map.of("amount", amount, "currency", currency, "payment_method", "pm_card_visa"));
                    if (!metadata.isEmpty()) {
                        request.put("metadata", metadata);
                    }
                    if (bulk) {
                        request.put("priority", "bulk");
                    }
                    return request;
                });
    }

    @Property(seed = "1")
    void spellingMakesNoDifference(@ForAll("requests") Map<String, Object> request, @ForAll Random random) {
        Map<String, Object> spelledOut = new HashMap<>(request);
        TEXTS.forEach(name -> spelledOut.putIfAbsent(name, null));
        spelledOut.put("currency", " " + request.get("currency").toString().toLowerCase(Locale.ROOT));
        spelledOut.put("capture", "Automatic");
        spelledOut.put("gateway_options", Map.of("metadata", Map.of()));
        spelledOut.putIfAbsent("priority", "interactive");
        spelledOut.put("metadata", shuffled((Map<?, ?>) request.getOrDefault("metadata", Map.of()), random));

        byte[] body =
                JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsBytes(shuffled(spelledOut, random));

        assertThat(fingerprint(body)).isEqualTo(fingerprint(request));
    }

    @Property(seed = "1", tries = 100)
    void anEmptyOptionalFieldIsLeftOut(@ForAll("requests") Map<String, Object> request, @ForAll Random random) {
        List<Object> empties = List.of("", List.of(), Map.of());
        Map<String, Object> withEmpties = new HashMap<>(request);
        for (String name : List.of(
                "customer",
                "unique_key",
                "metadata",
                "capture",
                "priority",
                "gateway_options",
                "scheduled_at",
                "expires_at",
                "expires_in")) {
            withEmpties.putIfAbsent(name, empties.get(random.nextInt(empties.size())));
        }

        assertThat(fingerprint(withEmpties)).isEqualTo(fingerprint(request));
    }

    @Property(seed = "1", tries = 50)
    void anyOtherDifferenceDoes(@ForAll("manyRequests") Set<Map<String, Object>> distinct) {
        assertThat(distinct.stream().map(RequestEquivalenceTest::fingerprint)).doesNotHaveDuplicates();
    }

    @Provide
    Arbitrary<Set<Map<String, Object>>> manyRequests() {
        return requests().set().ofSize(200);
    }

    private static UUID fingerprint(Map<String, Object> request) {
        return fingerprint(JsonMapper.shared().writeValueAsBytes(request));
    }

    private static UUID fingerprint(byte[] body) {
        PaymentRequest request = PARSER.parse(new Fields(JsonMapper.shared().readTree(body)), false);
        return Submission.of(new Caller(1, "acct_1", 1), "key", request, false).fingerprint();
    }

    private static Map<Object, Object> shuffled(Map<?, ?> members, Random random) {
        List<Object> names = new ArrayList<>(members.keySet());
        Collections.shuffle(names, random);
        Map<Object, Object> shuffled = new LinkedHashMap<>();
        names.forEach(name -> shuffled.put(name, members.get(name)));
        return shuffled;
    }
}
