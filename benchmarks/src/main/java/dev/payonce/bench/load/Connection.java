package dev.payonce.bench.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.payonce.bench.host.BenchException;
import dev.payonce.rig.Api;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** One keep-alive connection to the API. It knows just enough HTTP, because it shares the cores with what it measures. */
public final class Connection implements AutoCloseable {
    private static final int ANSWER_LIMIT_MILLIS = 60_000;
    private static final int FIRST_BUFFER_BYTES = 8192;
    private static final String BLANK_LINE = "\r\n\r\n";

    /** The API closes a connection that has been idle for 75 s. */
    private static final Duration MAX_IDLE = Duration.ofSeconds(60);

    /** {@code text} is the head and the body, with a character for each byte. */
    public record Answer(int status, String text) {
        public String paymentId() {
            return header(text, "Location").substring("/v1/payments/".length());
        }

        public JsonNode json() {
            return JsonMapper.shared()
                    .readTree(text.substring(text.indexOf(BLANK_LINE)).getBytes(ISO_8859_1));
        }
    }

    private final InetSocketAddress address;
    private byte[] buffer = new byte[FIRST_BUFFER_BYTES];
    private Socket socket = new Socket(Proxy.NO_PROXY);
    private long usedAtNanos = System.nanoTime();

    public Connection(int port) {
        address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    }

    /** The text of a request with this API's credentials. The body is ASCII, and each header is a whole line. */
    public static String request(Api api, String methodAndPath, String body, String... headers) {
        StringBuilder text = new StringBuilder(methodAndPath).append(" HTTP/1.1\r\nHost: localhost");
        api.credentials().forEach((name, value) -> text.append("\r\n" + name + ": " + value));
        for (String header : headers) {
            text.append("\r\n").append(header);
        }
        return text + "\r\nContent-Type: application/json\r\nContent-Length: " + body.length() + BLANK_LINE + body;
    }

    public Answer send(String request) throws IOException {
        if (System.nanoTime() - usedAtNanos > MAX_IDLE.toNanos()) {
            disconnect();
        }
        usedAtNanos = System.nanoTime();
        if (!socket.isConnected()) {
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(ANSWER_LIMIT_MILLIS);
            socket.connect(address, ANSWER_LIMIT_MILLIS);
        }
        socket.getOutputStream().write(request.getBytes(ISO_8859_1));

        String text = "";
        while (!isComplete(text)) {
            if (text.length() == buffer.length) {
                buffer = Arrays.copyOf(buffer, 2 * buffer.length);
            }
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
        int blankLine = text.indexOf(BLANK_LINE);
        return blankLine >= 0
                && text.length() >= blankLine + BLANK_LINE.length() + Integer.parseInt(header(text, "Content-Length"));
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
