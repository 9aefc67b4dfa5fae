package dev.payonce.api.http;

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
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** Reads and writes the bodies of both APIs. */
public final class Json {
    static final int MAX_BODY_BYTES = 64 * 1024;
    private static final int MAX_DEPTH = 32;
    private static final Pattern JSON_TYPE =
            Pattern.compile("application/json\\s*(;\\s*charset\\s*=\\s*\"?utf-?8\"?\\s*)?;?", Pattern.CASE_INSENSITIVE);

    static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxNameLength(MAX_BODY_BYTES)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .build())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    private Json() {}

    public static Fields read(HttpServletRequest request) throws IOException {
        String type = request.getContentType();
        if (type == null || !JSON_TYPE.matcher(type).matches()) {
            throw Problem.of(HttpStatus.UNSUPPORTED_MEDIA_TYPE, "Send Content-Type: application/json, in UTF-8.");
        }
        long length = request.getContentLengthLong();
        if (length > MAX_BODY_BYTES) {
            throw tooLarge();
        }
        byte[] body = request.getInputStream().readNBytes(length < 0 ? MAX_BODY_BYTES + 1 : (int) length);
        if (body.length > MAX_BODY_BYTES) {
            throw tooLarge();
        }
        return parse(body);
    }

    public static Fields parse(byte[] body) {
        JsonNode tree;
        try {
            tree = MAPPER.readTree(body);
        } catch (StreamConstraintsException e) {
            throw Problem.badJson("", "it is nested more than " + MAX_DEPTH + " deep, or a number in it is too long");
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
        return new Fields(tree);
    }

    public static void send(HttpServletResponse response, HttpStatus status, Object body) throws IOException {
        send(response, status.value(), MediaType.APPLICATION_JSON_VALUE, body);
    }

    static void send(HttpServletResponse response, int status, String type, Object body) throws IOException {
        byte[] bytes = MAPPER.writeValueAsBytes(body);
        response.setStatus(status);
        response.setContentType(type);
        response.setContentLength(bytes.length);
        response.getOutputStream().write(bytes);
    }

    private static Problem tooLarge() {
        return Problem.of(HttpStatus.CONTENT_TOO_LARGE, "The body is over " + MAX_BODY_BYTES / 1024 + " KiB.");
    }
}
