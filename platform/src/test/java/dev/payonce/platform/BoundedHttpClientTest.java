package dev.payonce.platform;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import org.apache.hc.client5.http.SystemDefaultDnsResolver;
import org.apache.hc.client5.http.classic.methods.HttpGet;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.ssl.SSLContexts;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Answers and hosts as real servers have them. Every name leads to a socket on loopback. */
class BoundedHttpClientTest {
    private static final String OK = "HTTP/1.1 200 OK\r\n";
    private static final String BODY = "Content-Length: 2\r\n\r\nhi";
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    static {
        // The JDK's server would refuse a name with an underscore.
        System.setProperty("jdk.tls.server.disableExtensions", "server_name");
    }

    private final SSLContext tls = wildcardCertificate();

    static Stream<String> readableHeads() {
        return Stream.of(
                OK + "Content-Security-Policy: " + "x".repeat(30_000) + "\r\n",
                OK + "Set-Cookie: a=b\r\n".repeat(100),
                "HTTP/1.0 200\nEmpty:\n",
                "\r\nleft over\r\n" + OK,
                "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n" + OK);
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("readableHeads")
    void aLargeOrUnusualHeadIsReadWithItsBody(String head) throws IOException {
        assertThat(get(head + BODY)).isEqualTo("200 hi");
    }

    static Stream<String> unreadableHeaders() {
        return Stream.of(
                "Long: " + "x".repeat(HeadParser.MAX_BYTES) + "\r\n" + BODY,
                ("Long: " + "x".repeat(4000) + "\r\n").repeat(9) + BODY,
                "a:\r\n".repeat(HeadParser.MAX_HEADERS) + BODY,
                "no colon\r\n" + BODY,
                "Content-Length: two\r\n\r\n",
                "Content-Length: 3\r\n" + BODY,
                "Transfer-Encoding: odd\r\n\r\n",
                "Cut: sho");
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("unreadableHeaders")
    void theStatusSurvivesHeadersThatAreMalformedOrOverTheBound(String headers) {
        assertThatThrownBy(() -> get(OK + headers))
                .isInstanceOfSatisfying(
                        UnreadableHeadersException.class,
                        unreadable -> assertThat(unreadable.head().getCode()).isEqualTo(200));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "HTTP/1.1 20", "HTTP/1.1 2000 OK\r\n\r\n", "200 OK\r\n\r\n"})
    void withoutAStatusLineThereIsNoAnswer(String answer) {
        assertThatThrownBy(() -> get(answer))
                .isInstanceOf(IOException.class)
                .isNotInstanceOf(UnreadableHeadersException.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"shop", "my_shop", "xn--bcher-kva"})
    void aCertificateMustBeTrustedAndMatchTheHost(String name) throws IOException {
        ServerSocketFactory server = tls.getServerSocketFactory();

        assertThat(get(server, tls, "https://" + name + ".example.test", OK + BODY))
                .isEqualTo("200 hi");
        assertThatThrownBy(() -> get(server, tls, "https://" + name + ".other.test", OK + BODY))
                .isInstanceOf(SSLException.class);
        assertThatThrownBy(
                        () -> get(server, SSLContexts.createDefault(), "https://" + name + ".example.test", OK + BODY))
                .isInstanceOf(SSLHandshakeException.class);
    }

    @Test
    void theHandshakeNamesAHostWithAnUnderscore() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, LOOPBACK)) {
            FutureTask<String> hello = new FutureTask<>(() -> {
                try (Socket socket = server.accept()) {
                    byte[] header = socket.getInputStream().readNBytes(5);
                    int length = Byte.toUnsignedInt(header[3]) * 256 + Byte.toUnsignedInt(header[4]);
                    return new String(socket.getInputStream().readNBytes(length), ISO_8859_1);
                }
            });
            Thread.startVirtualThread(hello);

            assertThatThrownBy(() -> send(tls, "https://my_shop.example.test:" + server.getLocalPort()))
                    .isInstanceOf(IOException.class);

            assertThat(hello.get()).contains("my_shop.example.test");
        }
    }

    private String get(String answer) throws IOException {
        return get(ServerSocketFactory.getDefault(), tls, "http://my_shop.example.test", answer);
    }

    private static String get(ServerSocketFactory sockets, SSLContext client, String origin, String answer)
            throws IOException {
        try (ServerSocket server = sockets.createServerSocket(0, 1, LOOPBACK)) {
            Thread.startVirtualThread(() -> answerOnce(server, answer));
            return send(client, origin + ":" + server.getLocalPort());
        }
    }

    private static void answerOnce(ServerSocket server, String answer) {
        try (Socket socket = server.accept()) {
            BufferedReader request = new BufferedReader(new InputStreamReader(socket.getInputStream(), ISO_8859_1));
            if (request.lines().anyMatch(String::isEmpty)) {
                socket.getOutputStream().write(answer.getBytes(ISO_8859_1));
            }
        } catch (IOException | UncheckedIOException _) {
            // The client has refused the certificate, or the rest of the answer.
        }
    }

    private static String send(SSLContext tls, String url) throws IOException {
        var toLoopback = new SystemDefaultDnsResolver() {
            @Override
            public InetAddress[] resolve(String host) {
                return new InetAddress[] {LOOPBACK};
            }
        };
        try (BoundedHttpClient http = new BoundedHttpClient(Duration.ofSeconds(20), 1, toLoopback, tls)) {
            return http.send(
                    new HttpGet(url), answer -> answer.getCode() + " " + EntityUtils.toString(answer.getEntity()));
        }
    }

    /** Has and trusts a self-signed certificate for {@code *.example.test}, which is valid for a century. */
    private static SSLContext wildcardCertificate() {
        char[] password = "test".toCharArray();
        try (InputStream file = BoundedHttpClientTest.class.getResourceAsStream("wildcard.p12")) {
            KeyStore keys = KeyStore.getInstance("PKCS12");
            keys.load(file, password);
            return SSLContexts.custom()
                    .loadKeyMaterial(keys, password)
                    .loadTrustMaterial(keys, null)
                    .build();
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
