package dev.payonce.platform;

import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.apache.hc.client5.http.DnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.io.HttpClientResponseHandler;
import org.apache.hc.core5.ssl.SSLContexts;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** A pooled HTTP client that sends each request once, follows no redirect, and bounds the whole call. */
public final class BoundedHttpClient implements AutoCloseable {
    /** A request on a connection that the server has closed would fail for no reason. */
    private static final TimeValue CHECK_AFTER_IDLE = TimeValue.ofSeconds(1);

    private static final TimeValue MAX_CONNECTION_AGE = TimeValue.ofMinutes(2);
    /** A connection has three buffers, and at the default of 32 KB a thousand connections would take most of the heap. */
    private static final int BUFFER_BYTES = 4096;

    private static final int MAX_TRAILERS = 8;

    /** These bound the lines within a chunked body. {@link HeadParser} bounds the head. */
    private static final Http1Config BOUNDS = Http1Config.custom()
            .setBufferSize(BUFFER_BYTES)
            .setMaxLineLength(HeadParser.MAX_BYTES / MAX_TRAILERS)
            .setMaxHeaderCount(MAX_TRAILERS)
            .build();

    private final CloseableHttpClient http;
    private final Duration timeout;
    private final ScheduledThreadPoolExecutor deadlines =
            new ScheduledThreadPoolExecutor(1, Thread.ofVirtual().factory());

    public BoundedHttpClient(Duration timeout, int connections, DnsResolver resolver) {
        this(timeout, connections, resolver, SSLContexts.createDefault());
    }

    BoundedHttpClient(Duration timeout, int connections, DnsResolver resolver, SSLContext tls) {
        this.timeout = timeout;
        // The minimal client has no retries, redirects, proxies, cookies or compression.
        this.http = HttpClients.createMinimal(PoolingHttpClientConnectionManagerBuilder.create()
                .setDnsResolver(resolver)
                .setTlsSocketStrategy(new TlsStrategy(tls))
                .setConnectionFactory(ManagedHttpClientConnectionFactory.builder()
                        .http1Config(BOUNDS)
                        .responseParserFactory(_ -> HeadParser::parse)
                        .build())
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

    /** If only the status can be read, it throws {@link UnreadableHeadersException} and does not call the reader. */
    public <T> T send(HttpUriRequestBase call, HttpClientResponseHandler<T> reader) throws IOException {
        Future<?> deadline = deadlines.schedule(call::cancel, timeout.toMillis(), TimeUnit.MILLISECONDS);
        try {
            return http.execute(call, reader);
        } finally {
            deadline.cancel(false);
        }
    }

    /** Why a call failed, without any text from the other side. */
    public String explain(HttpUriRequestBase call, IOException failure) {
        return call.isCancelled() || failure instanceof SocketTimeoutException
                ? "no answer within " + timeout.toMillis() + " ms"
                : "the connection failed (" + failure.getClass().getSimpleName() + ")";
    }

    @Override
    public void close() throws IOException {
        deadlines.shutdownNow();
        http.close();
    }
}
