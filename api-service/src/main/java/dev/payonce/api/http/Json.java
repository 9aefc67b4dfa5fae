package dev.payonce.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.core.ClientJson;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.regex.Pattern;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes the bodies of both APIs. */
public final class Json {
    private static final int MAX_BODY_BYTES = 64 * 1024;
    private static final int MAX_BULK_BYTES = 4 * 1024 * 1024;

    /** More than a thousand payments with every field have. It bounds the memory of a body that is all brackets. */
    private static final int MAX_TOKENS = 250_000;

    private static final int MAX_DEPTH = 32;
    private static final Pattern JSON_TYPE =
            Pattern.compile("application/json\\s*(;\\s*charset\\s*=\\s*\"?utf-?8\"?\\s*)?;?", Pattern.CASE_INSENSITIVE);

    private static final Pattern NO_FIELDS = Pattern.compile("(?:\\{\\s*}|\\[\\s*]|null|\"\")?");

    private static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxNameLength(MAX_BODY_BYTES)
                            .maxTokenCount(MAX_TOKENS)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .build())
            .build();

    private Json() {}

    public static Fields read(HttpServletRequest request) throws IOException {
        requireJson(request);
        return new Fields(tree(Body.read(request, MAX_BODY_BYTES)));
    }

    /** No body is the same as one with no fields. */
    public static Fields readIfAny(HttpServletRequest request) throws IOException {
        byte[] body = Body.read(request, MAX_BODY_BYTES);
        if (body.length == 0) {
            return new Fields(MAPPER.createObjectNode());
        }
        requireJson(request);
        return new Fields(tree(body));
    }

    /** For a request that takes no fields. What HTTP libraries send for want of a body passes, however it is labelled. */
    public static void refuseFields(HttpServletRequest request) throws IOException {
        byte[] body = Body.read(request, MAX_BODY_BYTES);
        if (!NO_FIELDS.matcher(new String(body, UTF_8).strip()).matches()) {
            requireJson(request);
            new Fields(tree(body)).check();
        }
    }

    /** It is not weighed, because its caller holds one of the few tickets for bulk requests. */
    public static Fields readBulk(HttpServletRequest request) throws IOException {
        requireJson(request);
        return new Fields(tree(Body.read(request, MAX_BULK_BYTES, () -> {})));
    }

    /** One item of a bulk request, held to the size that it could have alone. */
    public static Fields item(JsonNode item) {
        if (MAPPER.writeValueAsBytes(item).length > MAX_BODY_BYTES) {
            throw Body.tooLarge(MAX_BODY_BYTES);
        }
        return new Fields(item);
    }

    private static void requireJson(HttpServletRequest request) {
        String type = request.getContentType();
        if (type == null || !JSON_TYPE.matcher(type).matches()) {
            throw Problem.of(HttpStatus.UNSUPPORTED_MEDIA_TYPE, "Send Content-Type: application/json, in UTF-8.");
        }
    }

    public static JsonNode tree(byte[] body) {
        JsonNode tree;
        try {
            tree = MAPPER.readTree(body);
        } catch (StreamConstraintsException e) {
            throw Problem.badJson(
                    "",
                    "it is nested more than " + MAX_DEPTH
                            + " deep, has too many values, or has too long a number or name");
        } catch (JacksonException e) {
            String pointer = e.processor() instanceof JsonParser parser
                    ? parser.streamReadContext().pathAsPointer().toString()
                    : "";
            // Jackson lets half a pair through in a value, but not in a name.
            if (e.getOriginalMessage().contains("surrogate")) {
                throw Problem.badFields(List.of(Problem.Fault.at(pointer, Text.HALF_A_PAIR)));
            }
            throw Problem.badJson(
                    pointer,
                    e.getOriginalMessage().replaceFirst("(?s)\\s*\\((bound as|start marker|for \\w+ starting).*", ""));
        }
        if (tree.isMissingNode()) {
            throw Problem.badJson("", "it is empty");
        }
        return tree;
    }

    public static void send(HttpServletResponse response, HttpStatus status, Object body) throws IOException {
        send(response, status.value(), MediaType.APPLICATION_JSON_VALUE, body);
    }

    static void send(HttpServletResponse response, int status, String type, Object body) throws IOException {
        byte[] bytes = ClientJson.json(body);
        response.setStatus(status);
        response.setContentType(type);
        response.setContentLength(bytes.length);
        response.getOutputStream().write(bytes);
    }
}
