package dev.payonce.api.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.api.http.OpenConnections.Phase;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OpenConnectionsTest {
    @ParameterizedTest
    @CsvSource({"UNIDENTIFIED, true", "TRANSFERRING, true", "WORKING, false", "IDLE, false"})
    void theDeadlineEndsOnlyAConnectionOnWhichBytesAreTravelling(Phase phase, boolean ended) throws IOException {
        OpenConnections open = new OpenConnections(Duration.ofNanos(-1));
        try (var server = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
                SocketChannel _ = SocketChannel.open(server.getLocalAddress());
                SocketChannel accepted = server.accept()) {
            open.add(accepted);
            open.enter(accepted, phase);

            open.enforceDeadline();

            assertThat(accepted.socket().isInputShutdown()).isEqualTo(ended);
            assertThat(accepted.socket().isOutputShutdown()).isEqualTo(ended);
        }
    }
}
