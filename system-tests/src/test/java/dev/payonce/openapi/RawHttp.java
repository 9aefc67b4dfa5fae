package dev.payonce.openapi;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.rig.Http;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Http.Request;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** HTTP over a plain socket, for what the JDK's client cannot send. Its replies are checked like all others. */
public final class RawHttp {
    private RawHttp() {}

    /** Posts JSON with headers in UTF-8, where the JDK's client sends only ASCII. */
    public static Reply post(URI url, Map<String, String> headers, String json) throws IOException {
        return post(url, headers, json, json.getBytes(UTF_8));
    }

    /** Posts the JSON as these bytes. */
    public static Reply post(URI url, Map<String, String> headers, String json, byte[] body) throws IOException {
        Map<String, String> all = new HashMap<>(headers);
        all.putIfAbsent("Content-Type", "application/json");
        all.put("Content-Length", Integer.toString(body.length));
        Request request = new Request("POST", url, all, json);
        try (Socket socket = new Socket(url.getHost(), url.getPort())) {
            socket.getOutputStream().write(head(request, "HTTP/1.0").getBytes(UTF_8));
            socket.getOutputStream().write(body);
            return readReply(socket, request);
        }
    }

    /** The request line and the headers, with the blank line after them. */
    public static String head(Request request, String version) {
        StringBuilder head =
                new StringBuilder(request.method() + " " + request.url().getRawPath() + " " + version);
        request.headers().forEach((name, value) -> head.append("\r\n" + name + ": " + value));
        return head + "\r\n\r\n";
    }

    /** Reads until the server closes the connection. */
    public static Reply readReply(Socket socket, Request request) throws IOException {
        socket.setSoTimeout((int) Http.PATIENT.toMillis());
        String[] headAndBody = new String(socket.getInputStream().readAllBytes(), UTF_8).split("\r\n\r\n", 2);
        List<String> lines = headAndBody[0].lines().toList();
        Map<String, List<String>> headers = new HashMap<>();
        for (String line : lines.subList(1, lines.size())) {
            String[] nameAndValue = line.split(": ", 2);
            headers.put(nameAndValue[0], List.of(nameAndValue[1]));
        }
        int status = Integer.parseInt(lines.getFirst().split(" ", 3)[1]);
        Reply reply = new Reply(status, HttpHeaders.of(headers, (_, _) -> true), headAndBody[1]);
        OpenApiCheck.check(request, reply);
        return reply;
    }
}
