package dev.payonce.bench.neighbours;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.payonce.bench.load.Connection;
import dev.payonce.bench.load.JsonApi;
import dev.payonce.bench.systems.BulkRun;
import dev.payonce.rig.Api;
import dev.payonce.rig.Await;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Loads of connections that send or read slowly. They use plain sockets, which cost nothing while they wait. */
final class SlowClients {
    /** For the connections to be made, and to take whatever they can. */
    private static final Duration LEAD_IN = Duration.ofSeconds(1);

    private static final int MILLIS_PER_BYTE_SENT = 10_000;
    private static final String TRICKLED_BODY = " ".repeat(500);

    private static final int BYTES_READ_PER_SECOND = 1024;

    /** The kernel buffers several megabytes on loopback, so one page would not make the API wait. */
    private static final int PAGES_ASKED_AT_ONCE = 8;

    private SlowClients() {}

    /** 800 connections with no key trickle a body to the path of Stripe's webhooks. */
    static void stalledBodies(LoadRun run) {
        Api noKey = new Api(run.system().api().api().url(), Map.of());
        measure(run, 800, () -> trickle(noKey, "POST /v1/gateway-events/stripe"));
    }

    /** Two bulk requests trickle their bodies. */
    static void slowUploads(LoadRun run) {
        Api api = run.system().newAccount().api();
        measure(run, 2, () -> trickle(api, "POST /v1/payments/bulk"));
    }

    /** Four connections read pages of 2 MiB slowly. */
    static void slowReaders(LoadRun run) {
        JsonApi account = run.system().newAccount();
        Map<String, Object> fields = new HashMap<>(BulkRun.nextWeek());
        fields.putAll(Backlogs.largeFields());
        run.send(account, 100, fields);
        String requests =
                Connection.request(account.api(), "GET /v1/payments", "").repeat(PAGES_ASKED_AT_ONCE);
        measure(run, 4, () -> {
            try (Socket socket = open(account.api(), requests)) {
                while (socket.getInputStream().readNBytes(BYTES_READ_PER_SECOND).length > 0) {
                    Thread.sleep(Duration.ofSeconds(1));
                }
            }
        });
    }

    /** 2,048 connections send nothing. */
    static void silentConnections(LoadRun run) {
        Api api = run.system().api().api();
        measure(run, 2048, () -> {
            try (Socket socket = open(api, "")) {
                socket.getInputStream().readAllBytes();
            }
        });
    }

    private static void measure(LoadRun run, int connections, Connections.Conversation conversation) {
        try (var _ = new Connections(connections, conversation)) {
            Await.pause(LEAD_IN);
            run.measure();
        }
    }

    /** Sends the body a byte at a time, until the server answers or hangs up. */
    private static void trickle(Api api, String methodAndPath) throws IOException {
        String request = Connection.request(api, methodAndPath, TRICKLED_BODY);
        try (Socket socket = open(api, request.substring(0, request.length() - TRICKLED_BODY.length()))) {
            socket.setSoTimeout(MILLIS_PER_BYTE_SENT);
            do {
                socket.getOutputStream().write(' ');
            } while (staysSilent(socket));
        }
    }

    private static boolean staysSilent(Socket socket) throws IOException {
        try {
            int _ = socket.getInputStream().read();
            return false;
        } catch (SocketTimeoutException silent) {
            return true;
        }
    }

    private static Socket open(Api api, String firstText) throws IOException {
        Socket socket = new Socket(Proxy.NO_PROXY);
        try {
            socket.setReceiveBufferSize(BYTES_READ_PER_SECOND);
            socket.connect(new InetSocketAddress(
                    InetAddress.getLoopbackAddress(), api.url().getPort()));
            socket.getOutputStream().write(firstText.getBytes(ISO_8859_1));
            return socket;
        } catch (IOException e) {
            socket.close();
            throw e;
        }
    }
}
