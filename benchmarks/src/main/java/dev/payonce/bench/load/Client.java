package dev.payonce.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.payonce.bench.host.BenchException;
import dev.payonce.dev.process.Ports;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;

/** One keep-alive connection to the API. It knows just enough HTTP, because it shares the cores with what it measures. */
final class Client implements AutoCloseable {
    private static final int ANSWER_LIMIT_MILLIS = 60_000;
    private static final int MAX_ANSWER_BYTES = 8192;

    /** The API closes a connection that has been idle for 75 s. */
    private static final Duration MAX_IDLE = Duration.ofSeconds(60);

    record Answer(int status, String text) {
        String paymentId() {
            return header(text, "Location").substring("/v1/payments/".length());
        }
    }

    private final InetSocketAddress address;
    private final byte[] buffer = new byte[MAX_ANSWER_BYTES];
    private final String head;
    private Socket socket = new Socket(Proxy.NO_PROXY);
    private long usedAtNanos = System.nanoTime();

    Client(int port, String apiKey) {
        address = new InetSocketAddress(Ports.url(port).getHost(), port);
        head =
                "POST /v1/payments HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nAuthorization: Bearer "
                        + apiKey;
    }

    Answer post(String key, int cents, Until until) throws IOException {
        if (System.nanoTime() - usedAtNanos > MAX_IDLE.toNanos()) {
            disconnect();
        }
        usedAtNanos = System.nanoTime();
        if (!socket.isConnected()) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(ANSWER_LIMIT_MILLIS);
            socket.connect(address, ANSWER_LIMIT_MILLIS);
        }
        String body = "{\"amount\":" + cents + ",\"currency\":\"USD\",\"payment_method\":\"pm_card_visa\"}";
        String request = head + (until == Until.OUTCOME ? "\r\nPrefer: wait=30" : "") + "\r\nIdempotency-Key: " + key
                + "\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
        socket.getOutputStream().write(request.getBytes(ISO_8859_1));

        String text = "";
        while (!isComplete(text)) {
            int read = socket.getInputStream().read(buffer, text.length(), buffer.length - text.length());
            if (read <= 0) {
                throw new EOFException("its answer was cut off");
            }
            text = new String(buffer, 0, text.length() + read, ISO_8859_1);
        }
        if (text.contains("\r\nConnection: close")) {
            disconnect();
        }
        int status = text.indexOf(' ') + 1;
        return new Answer(Integer.parseInt(text, status, status + 3, 10), text);
    }

    private void disconnect() throws IOException {
        socket.close();
        socket = new Socket(Proxy.NO_PROXY);
    }

    private static boolean isComplete(String text) {
        int blankLine = text.indexOf("\r\n\r\n");
        return blankLine >= 0 && text.length() >= blankLine + 4 + Integer.parseInt(header(text, "Content-Length"));
    }

    private static String header(String text, String name) {
        String label = "\r\n" + name + ": ";
        int start = text.indexOf(label);
        if (start < 0) {
            throw new BenchException("The API answered with no " + name + ".");
        }
        return text.substring(start + label.length(), text.indexOf('\r', start + 1));
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
