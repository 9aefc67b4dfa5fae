package dev.payonce.api.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.springframework.http.HttpStatus.OK;

import dev.payonce.api.http.Body;
import dev.payonce.api.http.JsonReply;
import dev.payonce.api.http.NeedsNoLogin;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Problems;
import dev.payonce.api.http.Query;
import dev.payonce.core.gateway.GatewayEvent;
import dev.payonce.core.gateway.GatewayEventHandler;
import dev.payonce.platform.Settings;
import java.io.IOException;
import java.util.Map;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestHeader;

/** Receives the gateway's webhooks, which have a signature and no API key. */
@Controller
record GatewayEventsController(Settings settings, GatewayEvent.Reader reader, GatewayEventHandler handler) {
    private static final String SECRET = "PAYONCE_GATEWAY_WEBHOOK_SECRET";
    private static final int MAX_BODY_BYTES = 512 * 1024;

    /** It takes and ignores any query, since an operator may have given the gateway a URL with one. */
    @PostMapping("/v1/gateway-events/stripe")
    @NeedsNoLogin
    JsonReply receive(@RequestHeader HttpHeaders headers, Body body, Query ignored) throws IOException {
        String secret = settings.text(SECRET, "");
        if (secret.isEmpty()) {
            throw badSignature("cannot be checked, because " + SECRET + " is not set");
        }
        byte[] bytes = body.bytes(MAX_BODY_BYTES);
        String signature = requireNonNullElse(headers.getFirst(reader.signatureHeader()), "");
        reader.objection(signature, bytes, secret).ifPresent(rule -> {
            throw badSignature(rule);
        });
        handler.handle(reader.read(Body.parse(bytes, UTF_8)));
        return new JsonReply(OK, Map.of("received", true));
    }

    private Problem badSignature(String rule) {
        return Problems.badHeader("invalid_signature", reader.signatureHeader(), rule);
    }
}
