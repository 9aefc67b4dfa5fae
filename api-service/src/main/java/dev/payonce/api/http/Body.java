package dev.payonce.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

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

    /** A slow upload must not keep its admission permits from other requests for long. */
    private static final Duration MAX_UPLOAD = Duration.ofSeconds(30);

    /** More than a thousand payments with every field have. It bounds the memory of a body that is all brackets. */
    private static final int MAX_TOKENS = 250_000;

    private static final int MAX_DEPTH = 32;

    /** What HTTP libraries send when they are given no body. */
    private static final Pattern NO_FIELDS = Pattern.compile("(?:\\{\\s*}|\\[\\s*]|null|\"\")?");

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

    public Fields fields() throws IOException {
        requireJson();
        return new Fields(parse(bytes(Fields.MAX_BYTES)));
    }

    /** No body is the same as one with no fields, whatever its content type. */
    public Fields fieldsIfAny() throws IOException {
        byte[] body = bytes(Fields.MAX_BYTES);
        if (NO_FIELDS.matcher(new String(body, UTF_8).strip()).matches()) {
            return new Fields(MAPPER.createObjectNode());
        }
        return new Fields(parse(body));
    }

    /** Waits to be one of the few bulk requests that may run. Its size then takes no more permits. */
    public Fields bulkFields() throws IOException {
        admission.admitBulkRequest();
        requireJson();
        return new Fields(parse(read(MAX_BULK_BYTES, false)));
    }

    /** For a request that takes no fields. */
    void refuseFields() throws IOException {
        fieldsIfAny().check();
    }

    /** A client's request takes permits for the bytes that really arrive. An operator's takes none. */
    public byte[] bytes(int max) throws IOException {
        return read(max, PortFilter.isClientApi(request));
    }

    private byte[] read(int max, boolean takesPermits) throws IOException {
        long length = request.getContentLengthLong();
        if (length > max) {
            throw Problems.tooLarge(max);
        }
        InputStream in = request.getInputStream();
        if (length >= 0 && length < Admission.BYTES_PER_PERMIT) {
            return in.readNBytes((int) length);
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        long start = System.nanoTime();
        byte[] buffer = new byte[Admission.BYTES_PER_PERMIT];
        for (int read = in.read(buffer); read >= 0; read = in.read(buffer)) {
            int permits = body.size() / buffer.length;
            body.write(buffer, 0, read);
            if (body.size() > max) {
                throw Problems.tooLarge(max);
            }
            if (System.nanoTime() - start > MAX_UPLOAD.toNanos()) {
                throw Problems.of(
                        HttpStatus.REQUEST_TIMEOUT, "The body took over " + MAX_UPLOAD.toSeconds() + " s to arrive.");
            }
            if (takesPermits && body.size() / buffer.length > permits) {
                admission.admitMoreBody();
            }
        }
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
