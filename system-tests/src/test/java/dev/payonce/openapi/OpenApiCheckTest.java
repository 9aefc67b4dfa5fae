package dev.payonce.openapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.payonce.dev.process.Checkout;
import dev.payonce.dev.process.Ports;
import dev.payonce.rig.Http;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Http.Request;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

/** A check that never fails would go unnoticed, so each case spoils one thing in a good exchange. */
class OpenApiCheckTest {
    private static final String PAYMENT = JsonMapper.shared()
            .readTree(Checkout.root().resolve("api-service/src/main/resources/openapi.json"))
            .at("/components/schemas/Payment/examples/0")
            .toString();

    private static final String GOOD = String.join(
            "\n",
            "POST",
            "/v1/payments",
            "Idempotency-Key=k Content-Type=application/json",
            "{\"amount\":5,\"currency\":\"USD\",\"payment_method\":\"pm_card_visa\"}",
            "202",
            "Location=/v1/payments/pay_1 ETag=\"3\" content-type=application/json",
            PAYMENT);

    @Test
    void aGoodExchangePasses() {
        assertThat(violations(GOOD)).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST                | PUT                      | no operation is documented
            POST\\n/v1/payments | POST\\n/v1/payments?a=b  | the parameter a is not documented
            Idempotency-Key=k   | Other=k                  | Idempotency-Key is missing
            "amount":5          | "amount":0               | the request at '/amount'
            \\n202              | \\n201                   | the status is not documented
            ETag="3"            | ETag=3                   | the reply's header ETag at
            ETag="3"            | ETag="3" Extra=1         | the reply's header Extra is not documented
            Location=           | Date=                    | Location is missing
            type=application/   | type=text/               | the reply's type 'text/json' is not documented
            "version":3         | "version":3,"extra":1    | extra
            "version":3,        | ' '                      | version
            "succeeded",        | "paid",                  | the reply at '/status'
            00.000000Z          | 00                       | the reply at '/created_at'
            """)
    void eachKindOfViolationIsFound(String good, String bad, String violation) {
        assertThat(violations(GOOD.replace(good.translateEscapes(), bad.translateEscapes())))
                .singleElement()
                .asString()
                .contains(violation);
    }

    @Test
    void aViolationOnABackgroundThreadFailsTheTest() throws Exception {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.sendResponseHeaders(204, -1);
            }
        });
        server.start();
        try {
            URI url = Ports.url(server.getAddress().getPort()).resolve("/admin/v1/gateway");
            Thread.startVirtualThread(() -> Http.get(url)).join();
        } finally {
            server.stop(0);
        }

        assertThatThrownBy(OpenApiCheck::failOnViolationsSoFar)
                .hasMessageContaining("GET /admin/v1/gateway got 204: the status is not documented");
    }

    /** Its lines are the request's method, path, headers and body, then the reply's status, headers and body. */
    private static List<String> violations(String exchange) {
        List<String> lines = exchange.lines().toList();
        Map<String, List<String>> replyHeaders = new HashMap<>();
        headers(lines.get(5)).forEach((name, value) -> replyHeaders.put(name, List.of(value)));
        return OpenApiCheck.violations(
                new Request(lines.get(0), URI.create(lines.get(1)), headers(lines.get(2)), lines.get(3)),
                new Reply(Integer.parseInt(lines.get(4)), HttpHeaders.of(replyHeaders, (_, _) -> true), lines.get(6)));
    }

    private static Map<String, String> headers(String line) {
        Map<String, String> headers = new HashMap<>();
        for (String header : line.split(" ", -1)) {
            headers.put(header.split("=", 2)[0], header.split("=", 2)[1]);
        }
        return headers;
    }
}
