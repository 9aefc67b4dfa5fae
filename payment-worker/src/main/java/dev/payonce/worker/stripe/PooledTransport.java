package dev.payonce.worker.stripe;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.stripe.Stripe;
import com.stripe.exception.ApiConnectionException;
import com.stripe.net.HttpClient;
import com.stripe.net.HttpHeaders;
import com.stripe.net.StripeRequest;
import com.stripe.net.StripeResponse;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * Carries stripe-java's requests. Its own transport keeps five connections, may send a POST twice unasked, and times
 * out only between bytes. This one sends once, and its timeout bounds the whole call.
 */
final class PooledTransport extends HttpClient implements AutoCloseable {
    private static final int MAX_BODY_BYTES = 1 << 20;

    /** A confirm on a connection that the server has closed would make its payment {@code unknown} for a moment. */
    private static final TimeValue CHECK_AFTER_IDLE = TimeValue.ofSeconds(1);

    private static final TimeValue MAX_CONNECTION_AGE = TimeValue.ofMinutes(2);

    private final CloseableHttpClient http;
    private final Duration timeout;
    private final ScheduledThreadPoolExecutor deadlines =
            new ScheduledThreadPoolExecutor(1, Thread.ofVirtual().factory());

    PooledTransport(Duration timeout, int connections) {
        this.timeout = timeout;
        // The minimal client has no retries, redirects, cookies or compression.
        this.http = HttpClients.createMinimal(PoolingHttpClientConnectionManagerBuilder.create()
                .setMaxConnTotal(connections)
                .setMaxConnPerRoute(connections)
                .setDefaultConnectionConfig(ConnectionConfig.custom()
                        .setConnectTimeout(Timeout.of(timeout))
                        .setSocketTimeout(Timeout.of(timeout))
                        .setValidateAfterInactivity(CHECK_AFTER_IDLE)
                        .setTimeToLive(MAX_CONNECTION_AGE)
                        .build())
                .build());
        deadlines.setRemoveOnCancelPolicy(true);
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
        Future<?> deadline = deadlines.schedule(call::cancel, timeout.toMillis(), TimeUnit.MILLISECONDS);
        try {
            return http.execute(call, PooledTransport::read);
        } catch (IOException e) {
            throw new ApiConnectionException(
                    call.isCancelled()
                            ? "no answer within " + timeout.toMillis() + " ms"
                            : "the connection failed (" + e.getClass().getSimpleName() + ")");
        } finally {
            deadline.cancel(false);
        }
    }

    private static StripeResponse read(ClassicHttpResponse response) throws IOException {
        byte[] body = response.getEntity() == null
                ? new byte[0]
                : EntityUtils.toByteArray(response.getEntity(), MAX_BODY_BYTES);
        return new StripeResponse(response.getCode(), HttpHeaders.of(Map.of()), new String(body, UTF_8));
    }

    @Override
    public void close() throws IOException {
        deadlines.shutdownNow();
        http.close();
    }
}
