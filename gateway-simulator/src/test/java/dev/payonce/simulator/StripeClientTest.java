package dev.payonce.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.awaitility.Awaitility.await;

import com.stripe.StripeClient;
import com.stripe.exception.CardException;
import com.stripe.exception.StripeException;
import com.stripe.model.Event;
import com.stripe.model.PaymentIntent;
import com.stripe.net.Webhook;
import com.stripe.param.PaymentIntentCaptureParams;
import com.stripe.param.PaymentIntentConfirmParams;
import com.stripe.param.PaymentIntentCreateParams;
import com.stripe.param.PaymentIntentListParams;
import com.stripe.param.PaymentIntentRetrieveParams;
import com.stripe.param.RefundCreateParams;
import com.stripe.param.RefundListParams;
import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StripeClientTest {
    @RegisterExtension
    final Running simulator = new Running();

    private final StripeClient stripe = simulator.stripe("sk_test_example");

    @Test
    void refusesPaymentMethodTypesInTheApiVersionThatRemovedThem() {
        var params = PaymentIntentCreateParams.builder()
                .setAmount(1000L)
                .setCurrency("usd")
                .putExtraParam("payment_method_types", List.of("card"))
                .build();
        assertThatThrownBy(() -> stripe.v1().paymentIntents().create(params))
                .hasMessageContaining("payment_method_types_no_longer_supported");
    }

    @Test
    void authorizesCapturesAndRefundsInParts() throws Exception {
        var intents = stripe.v1().paymentIntents();
        var created = intents.create(PaymentIntentCreateParams.builder()
                .setAmount(1000L)
                .setCurrency("USD")
                .setPaymentMethod("pm_card_mastercard")
                .addAllowedPaymentMethodType(PaymentIntentCreateParams.AllowedPaymentMethodType.CARD)
                .setDescription("Café; a+b & 🎉")
                .setCaptureMethod(PaymentIntentCreateParams.CaptureMethod.MANUAL)
                .putMetadata("payonce_id", "pay_1")
                .build());
        var id = created.getId();
        assertThat(created.getDescription()).isEqualTo("Café; a+b & 🎉");
        assertThat(created.getMetadata()).containsEntry("payonce_id", "pay_1");
        assertThat(intents.confirm(id).getAmountCapturable()).isEqualTo(1000);
        var capture =
                PaymentIntentCaptureParams.builder().setAmountToCapture(800L).build();
        assertThat(intents.capture(id, capture).getAmountReceived()).isEqualTo(800);

        var refund = RefundCreateParams.builder()
                .setPaymentIntent(id)
                .setAmount(300L)
                .build();
        stripe.v1().refunds().create(refund);
        stripe.v1().refunds().create(refund);
        assertThatThrownBy(() -> stripe.v1().refunds().create(refund)).hasMessageContaining("amount_too_large");
        assertThatThrownBy(() -> intents.cancel(id)).hasMessageContaining("payment_intent_unexpected_state");

        var expand =
                PaymentIntentRetrieveParams.builder().addExpand("latest_charge").build();
        assertThat(intents.retrieve(id, expand).getLatestChargeObject().getAmountRefunded())
                .isEqualTo(600);
        var list = RefundListParams.builder().setPaymentIntent(id).setLimit(1L).build();
        assertThat(stripe.v1().refunds().list(list).autoPagingIterable()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({
        "pm_card_visa_chargeDeclined, generic_decline",
        "pm_card_chargeCustomerFail, generic_decline",
        "pm_card_visa_chargeDeclinedInsufficientFunds, insufficient_funds",
        "pm_card_authenticationRequired, authentication_required"
    })
    void declinedIntentNeedsAnotherCard(String card, String declineCode) throws Exception {
        var intents = stripe.v1().paymentIntents();
        var id = simulator.intent("pay_1", card);
        var offSession = PaymentIntentConfirmParams.builder().setOffSession(true);

        var declined = catchThrowableOfType(CardException.class, () -> intents.confirm(id, offSession.build()));

        assertThat(declined.getDeclineCode()).isEqualTo(declineCode);
        assertThat(declined.getStripeError().getPaymentIntent().getClientSecret())
                .startsWith(id);
        assertThat(intents.retrieve(id).getLastPaymentError().getDeclineCode()).isEqualTo(declineCode);
        assertThatThrownBy(() -> intents.confirm(id)).hasMessageContaining("payment_intent_unexpected_state");
        assertThat(intents.confirm(
                                id, offSession.setPaymentMethod("pm_card_visa").build())
                        .getStatus())
                .isEqualTo("succeeded");
    }

    @Test
    void listsNewestFirstWithinTheDates() throws Exception {
        var ids = IntStream.range(0, 5)
                .mapToObj(n -> simulator.intent("pay_" + n, "pm_card_visa"))
                .toList();
        var params = PaymentIntentListParams.builder().setLimit(2L);
        assertThat(stripe.v1().paymentIntents().list(params.build()).autoPagingIterable())
                .extracting(PaymentIntent::getId)
                .containsExactlyElementsOf(ids.reversed());
        params.setCreated(PaymentIntentListParams.Created.builder().setLt(1000L).build());
        assertThat(stripe.v1().paymentIntents().list(params.build()).getData()).isEmpty();
    }

    @Test
    void refusesAKeyThatIsNotATestKey() {
        var refused = catchThrowableOfType(
                StripeException.class,
                () -> simulator.stripe("wrong").v1().paymentIntents().list());
        assertThat(refused.getStatusCode()).isEqualTo(401);
    }

    @Test
    void sendsSignedEventsAgainUntilTheyAreAccepted() throws Exception {
        var tries = new AtomicInteger();
        var received = new CopyOnWriteArrayList<Map.Entry<String, String>>();
        var server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            var body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            boolean accept = tries.incrementAndGet() > 1;
            if (accept) {
                received.add(Map.entry(body, exchange.getRequestHeaders().getFirst("Stripe-Signature")));
            }
            exchange.sendResponseHeaders(accept ? 200 : 503, -1);
            exchange.close();
        });
        server.start();
        try {
            simulator.control(
                    "PUT",
                    "webhook",
                    "{'url': 'http://localhost:%d/', 'secret': 'whsec_x', 'copies': 2}"
                            .formatted(server.getAddress().getPort()));
            var id = simulator.intent("pay_1", "pm_card_visa");
            simulator.confirm(id, "k");
            var refund =
                    simulator.post("/v1/refunds", null, "payment_intent=" + id).at("/id");
            simulator.control("POST", "refunds/" + refund + "/fail", "");
            simulator.control("POST", "intents/" + id + "/dispute", "");
            await().until(() -> received.size() == 12);
        } finally {
            server.stop(0);
        }
        var events = new ArrayList<Event>();
        for (var delivery : received) {
            events.add(Webhook.constructEvent(delivery.getKey(), delivery.getValue(), "whsec_x"));
        }
        assertThat(events)
                .allMatch(event -> event.getDataObjectDeserializer().getObject().isPresent())
                .extracting(Event::getType)
                .containsOnly(
                        "payment_intent.succeeded",
                        "refund.created",
                        "charge.refunded",
                        "refund.updated",
                        "refund.failed",
                        "charge.dispute.created");
    }
}
