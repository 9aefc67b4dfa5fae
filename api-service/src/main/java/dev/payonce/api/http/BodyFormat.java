package dev.payonce.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.springframework.http.HttpStatus.UNSUPPORTED_MEDIA_TYPE;

import jakarta.servlet.http.HttpServletRequest;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a request's headers say about its body: the type, the charset and any compression. */
final class BodyFormat {
    private static final Pattern JSON_TYPE = Pattern.compile(
            "application/json\\s*(?:;\\s*charset\\s*=\\s*\"?(?<charset>\\p{Alnum}[\\w.:+-]*)\"?\\s*)?;?",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern COMPRESSION =
            Pattern.compile("\\b(?:gzip|deflate|br|zstd|compress)\\b", Pattern.CASE_INSENSITIVE);

    private BodyFormat() {}

    /** Throws unless the body is labelled as JSON. */
    static Charset charsetOfJson(HttpServletRequest request) {
        Matcher type = JSON_TYPE.matcher(requireNonNullElse(request.getContentType(), ""));
        if (!type.matches()) {
            throw Problems.of(UNSUPPORTED_MEDIA_TYPE, "Send a JSON body, with Content-Type: application/json.");
        }
        String name = type.group("charset");
        if (name != null && !Charset.isSupported(name)) {
            throw Problems.of(UNSUPPORTED_MEDIA_TYPE, "The charset " + name + " is not known. Send UTF-8.");
        }
        return name == null ? UTF_8 : Charset.forName(name);
    }

    /** For a body that could not be read. The header alone is not refused, since some clients set it on plain text. */
    static void refuseIfCompressed(HttpServletRequest request, byte[] body) {
        boolean gzip = body.length > 1 && body[0] == 0x1f && body[1] == (byte) 0x8b;
        Matcher label = COMPRESSION.matcher(requireNonNullElse(request.getHeader("Content-Encoding"), ""));
        if (gzip || label.find()) {
            throw Problems.of(
                    UNSUPPORTED_MEDIA_TYPE,
                    "The body is compressed with " + (gzip ? "gzip" : label.group())
                            + ". Send it uncompressed, with no Content-Encoding.");
        }
    }
}
