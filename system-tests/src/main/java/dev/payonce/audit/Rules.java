package dev.payonce.audit;

import static dev.payonce.audit.Violation.Kind.DOUBLED;
import static dev.payonce.audit.Violation.Kind.LOST;
import static dev.payonce.audit.Violation.Kind.WRONG;

import dev.payonce.audit.Circumstances.LostAnswer;
import dev.payonce.rig.Client.Told;
import dev.payonce.rig.Order;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The promises, checked for one payment. Statuses and currency units are restated here, not taken from the services. */
public final class Rules {
    private static final List<String> UNFINISHED = List.of("pending", "processing", "unknown", "authorized");
    private static final Set<String> TAKES_MONEY = Set.of("succeeded", "requires_capture", "processing");
    private static final Set<String> AWAITS_ANOTHER_CARD = Set.of("requires_payment_method", "requires_action");

    private record Sighting(int version, String status) {}

    private final Evidence evidence;
    private final List<Violation> violations = new ArrayList<>();

    private Rules(Evidence evidence) {
        this.evidence = evidence;
    }

    public static List<Violation> check(Evidence evidence) {
        Rules rules = new Rules(evidence);
        List<JsonNode> charges = evidence.intents().stream()
                .filter(intent -> TAKES_MONEY.contains(text(intent, "status")))
                .toList();
        rules.expect(charges.size() <= 1, DOUBLED, "was charged " + charges.size() + " times");
        JsonNode payment = evidence.payment();
        if (payment == null) {
            rules.expect(evidence.told().isEmpty(), LOST, "was acknowledged and does not exist");
            rules.expect(charges.isEmpty(), WRONG, "was charged and has no payment");
        } else {
            rules.checkRequest(payment);
            rules.checkOutcome(payment, charges);
            rules.expect(
                    !evidence.circumstances().reported() || !charges.isEmpty(),
                    WRONG,
                    "has a finding and was not charged");
            rules.checkHistory(payment);
            rules.checkLostAnswers(payment);
            rules.checkErasure(payment);
            RefundRules.check(evidence, payment, rules);
        }
        return rules.violations;
    }

    private void checkRequest(JsonNode payment) {
        for (Told told : evidence.told()) {
            Order order = told.order();
            expect(
                    order == null
                            || (order.amount() == payment.path("amount").asLong()
                                    && order.currency().equals(text(payment, "currency"))),
                    WRONG,
                    "is not the amount that was acknowledged");
        }
    }

    private void checkOutcome(JsonNode payment, List<JsonNode> charges) {
        String status = text(payment, "status");
        if (UNFINISHED.contains(status)) {
            expect(false, LOST, "has no outcome and is " + status);
        } else if (!status.equals("succeeded")) {
            checkUncharged(payment, charges);
        } else if (charges.isEmpty()) {
            expect(false, WRONG, "succeeded and was not charged");
        } else {
            JsonNode charge = charges.getFirst();
            String currency = text(payment, "currency");
            expect(
                    charge.path("amount_received").asLong()
                                    == gatewayUnits(
                                            payment.path("amount_captured").asLong(), currency)
                            && currency.equalsIgnoreCase(text(charge, "currency")),
                    WRONG,
                    "was charged " + charge.path("amount_received") + " " + text(charge, "currency"));
            expect(text(charge, "id").equals(text(payment, "gateway_reference")), WRONG, "names another intent");
            expect(
                    text(payment, "requested_action").equals("capture")
                            ? payment.path("amount_captured").asLong()
                                    <= payment.path("amount").asLong()
                            : payment.path("amount_captured").equals(payment.path("amount"))
                                    || payment.path("amount_captured").asLong()
                                            == evidence.circumstances().lostCapture(),
                    WRONG,
                    "captured what nobody asked for");
            expect(
                    charge.path("disputed").asBoolean(false)
                            == payment.path("disputed").asBoolean(false),
                    WRONG,
                    "differs about its dispute");
        }
    }

    private void checkUncharged(JsonNode payment, List<JsonNode> charges) {
        String status = text(payment, "status");
        for (JsonNode intent : evidence.intents()) {
            boolean own = text(intent, "id").equals(text(payment, "gateway_reference"));
            if (own && evidence.circumstances().confirmedOutside() && charges.contains(intent)) {
                expect(evidence.circumstances().reported(), WRONG, "was charged by an outsider, and has no finding");
            } else {
                expect(!charges.contains(intent), WRONG, "is " + status + " and was charged");
            }
            // A create whose answer was lost leaves an unconfirmed intent that nobody knows.
            boolean open = AWAITS_ANOTHER_CARD.contains(text(intent, "status"))
                    || (own && text(intent, "status").equals("requires_confirmation"));
            expect(!open, WRONG, "is " + status + ", and " + text(intent, "id") + " can still be confirmed");
        }
    }

    private void checkErasure(JsonNode payment) {
        if (payment.hasNonNull("erased_at")) {
            List<JsonNode> shown = new ArrayList<>(List.of(payment));
            evidence.timeline().forEach(event -> shown.add(event.path("data")));
            shown.addAll(evidence.refunds());
            expect(shown.stream().noneMatch(Rules::hasPersonalText), WRONG, "is erased, and still shows personal text");
        }
    }

    private static boolean hasPersonalText(JsonNode object) {
        return Stream.of("description", "gateway_options", "reason").anyMatch(object::hasNonNull)
                || !object.path("metadata").isEmpty();
    }

    /** A restore takes back versions, and never what was said about money. */
    private void checkLostAnswers(JsonNode payment) {
        boolean charged = text(payment, "status").equals("succeeded");
        boolean reachedTheBank =
                evidence.told().stream().anyMatch(told -> told.status().equals("authorized"));
        for (LostAnswer lost : evidence.circumstances().lostAnswers()) {
            String said = lost.told().status();
            if (said.equals("succeeded")) {
                expect(charged, WRONG, "had succeeded before a restore, and is " + text(payment, "status"));
            } else if (!UNFINISHED.contains(said) && !evidence.circumstances().confirmedOutside()) {
                // If the restore took the payment itself and the processing never saw it, its replay is a new payment.
                boolean acceptedAnew =
                        Instant.parse(text(payment, "created_at")).isAfter(lost.askedAt());
                expect(
                        !charged || (acceptedAnew && !reachedTheBank),
                        WRONG,
                        "was " + said + " before a restore, and was charged");
            }
        }
    }

    /** Everything anybody saw, in order of version, must tell one story that only moves forward. */
    private void checkHistory(JsonNode payment) {
        List<Sighting> sightings = new ArrayList<>();
        evidence.timeline().forEach(event -> sightings.add(sighting(event.path("data"))));
        long outcomes = evidence.timeline().stream()
                .filter(event -> text(event, "type").matches("payment.(succeeded|failed|canceled)"))
                .count();
        Sighting now = sighting(payment);
        expect(UNFINISHED.contains(now.status()) || outcomes == 1, WRONG, "has " + outcomes + " outcome events");

        List<Told> kept = new ArrayList<>(evidence.told());
        evidence.circumstances().lostAnswers().forEach(lost -> kept.remove(lost.told()));
        kept.forEach(told -> sightings.add(new Sighting(told.version(), told.status())));
        sightings.sort(Comparator.comparingInt(Sighting::version));
        sightings.add(now);
        for (int i = 1; i < sightings.size(); i++) {
            Sighting before = sightings.get(i - 1);
            Sighting after = sightings.get(i);
            boolean forward = after.version() > before.version() && targets(after) > targets(before);
            expect(forward || after.status().equals(before.status()), WRONG, "went from " + before + " to " + after);
        }
    }

    void expect(boolean kept, Violation.Kind kind, String otherwise) {
        if (!kept) {
            violations.add(new Violation(kind, evidence.id(), otherwise));
        }
    }

    private static int targets(Sighting sighting) {
        return UNFINISHED.contains(sighting.status()) ? UNFINISHED.indexOf(sighting.status()) : UNFINISHED.size();
    }

    static long gatewayUnits(long amount, String currency) {
        return switch (currency) {
            case "ISK", "UGX" -> amount * 100;
            case "MGA" -> amount / 100;
            default -> amount;
        };
    }

    private static Sighting sighting(JsonNode payment) {
        return new Sighting(payment.path("version").asInt(), text(payment, "status"));
    }

    private static String text(JsonNode node, String member) {
        return node.path(member).asString("");
    }
}
