package dev.payonce.platform;

import java.io.IOException;
import java.io.InputStream;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.client5.http.ClientProtocolException;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.NoHttpResponseException;
import org.apache.hc.core5.http.ParseException;
import org.apache.hc.core5.http.impl.DefaultContentLengthStrategy;
import org.apache.hc.core5.http.io.SessionInputBuffer;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.message.BasicLineParser;
import org.apache.hc.core5.util.CharArrayBuffer;

/**
 * Reads the status line and the headers of one answer. The library's parser bounds each line and not their sum, and
 * loses the status when a header is bad.
 */
final class HeadParser {
    static final int MAX_BYTES = 32 * 1024;

    /** A header takes about a hundred bytes of memory, however short it is. */
    static final int MAX_HEADERS = 128;

    private static final Pattern STATUS_LINE =
            Pattern.compile("\\s*HTTP/1\\.(?<minor>\\d)\\s+(?<status>[1-9]\\d\\d)\\b");

    private final SessionInputBuffer buffer;
    private final InputStream in;
    private int bytes;

    private HeadParser(SessionInputBuffer buffer, InputStream in) {
        this.buffer = buffer;
        this.in = in;
    }

    static ClassicHttpResponse parse(SessionInputBuffer buffer, InputStream in) throws IOException {
        HeadParser parser = new HeadParser(buffer, in);
        ClassicHttpResponse head = parser.readStatusLine();
        try {
            parser.readHeaders(head);
            // The client would refuse a bad length later, when the status is out of reach.
            DefaultContentLengthStrategy.INSTANCE.determineLength(head);
            return head;
        } catch (IOException | HttpException _) {
            throw new UnreadableHeadersException(head);
        }
    }

    /** Skips any other lines before it, which a server may have left after its previous answer. */
    private ClassicHttpResponse readStatusLine() throws IOException {
        Matcher line = STATUS_LINE.matcher(readLine());
        while (!line.lookingAt()) {
            line.reset(readLine());
        }
        ClassicHttpResponse head = new BasicClassicHttpResponse(Integer.parseInt(line.group("status")));
        head.setVersion(HttpVersion.get(1, Integer.parseInt(line.group("minor"))));
        return head;
    }

    private void readHeaders(ClassicHttpResponse head) throws IOException, ParseException {
        int headers = 0;
        for (String line = readLine(); !line.isEmpty(); line = readLine()) {
            if (++headers > MAX_HEADERS) {
                throw new ClientProtocolException("There are too many headers.");
            }
            head.addHeader(header(line));
        }
    }

    private static Header header(String line) throws ParseException {
        CharArrayBuffer characters = new CharArrayBuffer(line.length());
        characters.append(line);
        return BasicLineParser.INSTANCE.parseHeader(characters);
    }

    private String readLine() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = readByte(); next != '\n'; next = readByte()) {
            line.append((char) next);
        }
        return line.toString().stripTrailing();
    }

    private int readByte() throws IOException {
        if (++bytes > MAX_BYTES) {
            throw new ClientProtocolException("The head is too long.");
        }
        int next = buffer.read(in);
        if (next < 0) {
            throw new NoHttpResponseException("The server closed the connection.");
        }
        return next;
    }
}
