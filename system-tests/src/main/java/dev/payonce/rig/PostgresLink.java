package dev.payonce.rig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.payonce.rig.Trap.Moment;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One connection through the proxy. It follows PostgreSQL's protocol just far enough to tell statements apart. */
final class PostgresLink {
    private static final int SSL_REQUEST = 80_877_103;
    private static final int PARSE = 'P';
    private static final int BIND = 'B';
    private static final int DATA_ROW = 'D';

    private interface Inspector {
        boolean lets(int type, byte[] body);
    }

    private final PostgresProxy proxy;
    private final Socket client;
    private final Socket server;
    private final Map<String, String> preparedByName = new HashMap<>();
    private volatile List<Trap> trapsOfStatement = List.of();
    private volatile boolean silent;

    PostgresLink(PostgresProxy proxy, Socket client, Socket server) {
        this.proxy = proxy;
        this.client = client;
        this.server = server;
    }

    /** Returns once the connection has ended. */
    void carry() {
        try {
            client.setTcpNoDelay(true);
            server.setTcpNoDelay(true);
            passStartup();
            Thread.startVirtualThread(() -> pump(server, client, this::letsAnswer));
            pump(client, server, this::letsRequest);
        } catch (IOException e) {
            close();
        }
    }

    void silence() {
        silent = true;
    }

    void close() {
        try (client;
                server) {
            silent = true;
        } catch (IOException e) {
            // The sockets are unusable either way.
        }
    }

    /** The first messages have no type. An offer of TLS is declined, so that the rest can be read. */
    private void passStartup() throws IOException {
        DataInputStream in = new DataInputStream(client.getInputStream());
        byte[] body = in.readNBytes(in.readInt() - Integer.BYTES);
        if (ByteBuffer.wrap(body).getInt() == SSL_REQUEST) {
            client.getOutputStream().write('N');
            body = in.readNBytes(in.readInt() - Integer.BYTES);
        }
        int length = Integer.BYTES + body.length;
        server.getOutputStream()
                .write(ByteBuffer.allocate(length).putInt(length).put(body).array());
    }

    private void pump(Socket from, Socket to, Inspector inspector) {
        try {
            DataInputStream in = new DataInputStream(new BufferedInputStream(from.getInputStream()));
            DataOutputStream out = new DataOutputStream(new BufferedOutputStream(to.getOutputStream()));
            while (true) {
                int type = in.readUnsignedByte();
                byte[] body = new byte[in.readInt() - Integer.BYTES];
                in.readFully(body);
                if (silent) {
                    continue;
                }
                if (!inspector.lets(type, body)) {
                    break;
                }
                out.writeByte(type);
                out.writeInt(Integer.BYTES + body.length);
                out.write(body);
                if (in.available() == 0) {
                    out.flush();
                }
            }
        } catch (IOException ended) {
            if (silent && from.equals(server)) {
                // On a silent link the client does not learn even this.
                return;
            }
        }
        close();
    }

    private boolean letsRequest(int type, byte[] body) {
        if (type == PARSE) {
            String[] nameAndText = new String(body, ISO_8859_1).split("\0", 3);
            preparedByName.put(nameAndText[0], nameAndText[1]);
        } else if (type == BIND) {
            if (proxy.delay().isPositive()) {
                Await.pause(proxy.delay());
            }
            trapsOfStatement = List.of();
            if (proxy.hasTraps()) {
                String[] portalNameAndValues = new String(body, ISO_8859_1).split("\0", 3);
                trapsOfStatement = proxy.trapsFor(preparedByName.get(portalNameAndValues[1]) + portalNameAndValues[2]);
            }
            return trapsOfStatement.stream().allMatch(trap -> trap.pass(Moment.BEFORE));
        }
        return true;
    }

    /** PostgreSQL sends a short answer in one piece, after the commit. */
    private boolean letsAnswer(int type, byte[] body) {
        return type != DATA_ROW || trapsOfStatement.stream().allMatch(trap -> trap.pass(Moment.AFTER));
    }
}
