package dev.payonce.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.api.http.OpenConnections.Phase;
import dev.payonce.core.requests.Fields;
import dev.payonce.core.requests.InvalidRequest;
import dev.payonce.core.requests.TextRules;
import jakarta.servlet.http.HttpServletRequest;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.regex.Pattern;
import org.springframework.http.HttpStatus;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A request's body. It is read when a controller asks for it, within limits of size and time. */
public final class Body {
    private static final int MAX_BULK_BYTES = 4 * 1024 * 1024;

    /** So much of a body is part of what every request takes. */
    private static final int FREE_BYTES = 8 * 1024;

    /** How many times its size a body takes in memory. A large one is parsed only in its turn, or once it is trusted. */
    static final int COPIES_PARSED = 14;

    private static final int COPIES_UNPARSED = 2;

    /** Short of the connection's deadline, so that a slow client is told why it is refused. */
    private static final Duration MAX_UPLOAD = Duration.ofSeconds(30);

    /** More than a thousand payments with every field have. It bounds the memory of a body that is all brackets. */
    private static final int MAX_TOKENS = 250_000;

    private static final int MAX_DEPTH = 32;
    private static final String WAS_READ = Body.class.getName();

    /** PHP writes an empty map as an empty list. */
    private static final Pattern NO_FIELDS = Pattern.compile("(?:\\{\\s*}|\\[\\s*])?");

    /** What HTTP libraries send when they are given no body. */
    private static final Pattern NO_BODY = Pattern.compile(NO_FIELDS + "|null|\"\"");

    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxNameLength(Fields.MAX_BYTES)
                            .maxTokenCount(MAX_TOKENS)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .build())
            .build();

    private final HttpServletRequest request;
    private final Admission admission;

    Body(HttpServletRequest request, Admission admission) {
        this.request = request;
        this.admission = admission;
    }

    /** Whether the request has a body that has not been read to its end. */
    static boolean isUnread(HttpServletRequest request) {
        boolean hasBody = request.getContentLengthLong() > 0 || request.getHeader("Transfer-Encoding") != null;
        return hasBody && request.getAttribute(WAS_READ) == null;
    }

    public Fields fields() throws IOException {
        requireJson();
        return new Fields(parse(bytes(Fields.MAX_BYTES)));
    }

    /** No body is the same as one with no fields. That can mean a whole refund, so null does not pass for it. */
    public Fields fieldsIfAny() throws IOException {
        return fieldsUnless(NO_FIELDS);
    }

    /** Once the body has arrived, it waits to be one of the few bulk requests that may run. */
    public Fields bulkFields() throws IOException {
        requireJson();
        byte[] body = bytes(MAX_BULK_BYTES);
        admission.admitBulkRequest();
        return new Fields(parse(body));
    }

    /** Like {@link #fieldsIfAny}, but whatever an HTTP library sends for no body passes too. */
    public Fields fieldsUnlessNone() throws IOException {
        return fieldsUnless(NO_BODY);
    }

    /** For a request that takes no fields. */
    void refuseFields() throws IOException {
        fieldsUnlessNone().check();
    }

    /** A body that counts as empty passes whatever its content type. */
    private Fields fieldsUnless(Pattern empty) throws IOException {
        byte[] body = bytes(Fields.MAX_BYTES);
        boolean isEmpty = empty.matcher(new String(body, UTF_8).strip()).matches();
        return new Fields(isEmpty ? MAPPER.createObjectNode() : parse(body));
    }

    /** The bytes count against the account's memory as they arrive. */
    public byte[] bytes(int max) throws IOException {
        long length = request.getContentLengthLong();
        if (length > max) {
            throw Problems.tooLarge(max);
        }
        Admission.Ticket ticket = admission.ticket();
        WatchedEndpoint.enter(ticket.whileBytesTravel());
        InputStream in = request.getInputStream();
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        long start = System.nanoTime();
        byte[] buffer = new byte[length < 0 ? FREE_BYTES : Math.clamp(length, 1, FREE_BYTES)];
        for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
            body.write(buffer, 0, read);
            if (body.size() > max) {
                throw Problems.tooLarge(max);
            }
            if (System.nanoTime() - start > MAX_UPLOAD.toNanos()) {
                throw Problems.of(
                        HttpStatus.REQUEST_TIMEOUT, "The body took over " + MAX_UPLOAD.toSeconds() + " s to arrive.");
            }
            if (body.size() > FREE_BYTES) {
                ticket.take((long) read * (max > Fields.MAX_BYTES ? COPIES_UNPARSED : COPIES_PARSED));
            }
        }
        request.setAttribute(WAS_READ, true);
        WatchedEndpoint.enter(Phase.WORKING);
        return body.toByteArray();
    }

    private void requireJson() {
        BodyFormat.charsetOfJson(request);
    }

    private JsonNode parse(byte[] body) {
        Charset charset = BodyFormat.charsetOfJson(request);
        try {
            return parse(body, charset);
        } catch (Problem unreadable) {
            BodyFormat.refuseIfCompressed(request, body);
            throw unreadable;
        }
    }

    public static JsonNode parse(byte[] body, Charset charset) {
        try {
            // Given a decoder, a reader reports malformed bytes. Given a charset, it would replace them.
            JsonNode tree = charset.equals(UTF_8)
                    ? MAPPER.readTree(body)
                    : MAPPER.readTree(new InputStreamReader(new ByteArrayInputStream(body), charset.newDecoder()));
            if (tree.isMissingNode()) {
                throw Problems.badJson("", "it is empty");
            }
            return tree;
        } catch (StreamConstraintsException e) {
            throw Problems.badJson(
                    "",
                    "it is nested more than " + MAX_DEPTH
                            + " deep, has too many values, or has too long a number or name");
        } catch (JacksonException e) {
            if (e.getCause() instanceof CharacterCodingException) {
                throw Problems.badJson("", "its bytes are not valid " + charset);
            }
            String pointer = e.processor() instanceof JsonParser parser
                    ? parser.streamReadContext().pathAsPointer().toString()
                    : "";
            // Jackson refuses half a surrogate pair in a name. In a value it is left to Fields, with the same answer.
            if (e.getOriginalMessage().contains("surrogate")) {
                throw new InvalidRequest(InvalidRequest.Kind.BAD_FIELDS, pointer, TextRules.HALF_A_PAIR);
            }
            throw Problems.badJson(
                    pointer,
                    e.getOriginalMessage().replaceFirst("(?s)\\s*\\((bound as|start marker|for \\w+ starting).*", ""));
        }
    }
}
