package dev.payonce.stripe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import com.stripe.Stripe;
import com.stripe.exception.ApiConnectionException;
import com.stripe.net.HttpClient;
import com.stripe.net.HttpHeaders;
import com.stripe.net.StripeRequest;
import com.stripe.net.StripeResponse;
import dev.payonce.platform.BoundedHttpClient;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;

/**
 * Carries stripe-java's requests. Its own transport keeps five connections, may send a POST twice unasked, and times
 * out only between bytes. This one sends once, and its timeout bounds the whole call.
 */
final class PooledTransport extends HttpClient implements AutoCloseable {
    /** A page of a hundred intents with their charges is about half a megabyte, unless they have much metadata. */
    private static final int MAX_BODY_BYTES = 2 << 20;

    /** The answer was not read to its end. */
    static final class TooLarge extends IOException {}

    private final BoundedHttpClient http;

    PooledTransport(Duration timeout, int connections) {
        this.http = new BoundedHttpClient(timeout, connections, SystemDefaultDnsResolver.INSTANCE);
    }

    @Override
    public StripeResponse request(StripeRequest request) throws ApiConnectionException {
        HttpUriRequestBase call = new HttpUriRequestBase(
                request.method().name(), URI.create(request.url().toString()));
        request.headers().map().forEach((name, values) -> values.forEach(value -> call.addHeader(name, value)));
        call.setHeader("User-Agent", "Payonce Stripe/v1 JavaBindings/" + Stripe.VERSION);
        if (request.content() != null) {
            call.setHeader("Content-Type", request.content().contentType());
            call.setEntity(new ByteArrayEntity(request.content().byteArrayContent(), null));
        }
        try {
            return http.send(call, response -> read(call, response));
        } catch (IOException e) {
            throw new ApiConnectionException(http.explain(call, e), e instanceof TooLarge ? e : null);
        }
    }

    private static StripeResponse read(HttpUriRequestBase call, ClassicHttpResponse response) throws IOException {
        byte[] body = response.getEntity() == null ? new byte[0] : read(response.getEntity());
        if (body.length == MAX_BODY_BYTES) {
            call.cancel();
            throw new TooLarge();
        }
        // Only an error's headers are read.
        Map<String, List<String>> headers = response.getCode() == 200
                ? Map.of()
                : Stream.of(response.getHeaders())
                        .collect(groupingBy(Header::getName, mapping(Header::getValue, toList())));
        return new StripeResponse(response.getCode(), HttpHeaders.of(headers), new String(body, UTF_8));
    }

    /** Given the length, it allocates only that much. */
    private static byte[] read(HttpEntity entity) throws IOException {
        long length = entity.getContentLength();
        return entity.getContent().readNBytes(length < 0 ? MAX_BODY_BYTES : (int) Math.min(length, MAX_BODY_BYTES));
    }

    @Override
    public void close() throws IOException {
        http.close();
    }
}
