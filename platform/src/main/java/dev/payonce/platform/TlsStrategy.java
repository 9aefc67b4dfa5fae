package dev.payonce.platform;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.IDN;
import java.net.Socket;
import java.util.List;
import javax.net.ssl.SNIServerName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.StandardConstants;
import org.apache.hc.client5.http.ssl.DefaultClientTlsStrategy;
import org.apache.hc.client5.http.ssl.DefaultHostnameVerifier;
import org.apache.hc.client5.http.ssl.HostnameVerificationPolicy;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.core5.http.protocol.HttpContext;
import org.jspecify.annotations.Nullable;

/** Starts TLS, also with a host whose name has an underscore. The JDK matches no certificate to such a name. */
final class TlsStrategy implements TlsSocketStrategy {
    private final SSLContext tls;
    private final TlsSocketStrategy usual;

    TlsStrategy(SSLContext tls) {
        this.tls = tls;
        this.usual = new DefaultClientTlsStrategy(tls);
    }

    @Override
    public SSLSocket upgrade(Socket socket, String host, int port, @Nullable Object attachment, HttpContext context)
            throws IOException {
        TlsSocketStrategy strategy = host.contains("_") ? new WithUnderscore(tls, host) : usual;
        return strategy.upgrade(socket, host, port, attachment, context);
    }

    /** The library checks the certificate's names in place of the JDK, which still checks its chain. */
    private static final class WithUnderscore extends DefaultClientTlsStrategy {
        private final SNIServerName name;

        WithUnderscore(SSLContext tls, String host) {
            super(tls, HostnameVerificationPolicy.CLIENT, new DefaultHostnameVerifier());
            this.name = new SNIServerName(
                    StandardConstants.SNI_HOST_NAME, IDN.toASCII(host).getBytes(US_ASCII)) {};
        }

        /** The JDK leaves the name out of the handshake, and a shared server needs it to choose a certificate. */
        @Override
        protected void initializeSocket(SSLSocket socket) {
            SSLParameters parameters = socket.getSSLParameters();
            parameters.setServerNames(List.of(name));
            socket.setSSLParameters(parameters);
        }
    }
}
