package dev.payonce.api.http;

import dev.payonce.core.ClientJson;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.http.HttpStatus;

/** A JSON answer with its status and headers. */
public final class JsonReply implements Reply {
    private static final String UNSENT_BODY = JsonReply.class.getName();

    private final HttpStatus status;
    private final Object body;
    private final Map<String, String> headers = new LinkedHashMap<>();

    public JsonReply(HttpStatus status, Object body) {
        this.status = status;
        this.body = body;
    }

    JsonReply(Problem problem) {
        this(HttpStatus.valueOf(problem.body().status()), problem.body());
        headers.putAll(problem.headers());
    }

    public JsonReply replayed(boolean replayed) {
        if (replayed) {
            headers.put("Idempotent-Replayed", "true");
        }
        return this;
    }

    public JsonReply location(String path) {
        headers.put("Location", path);
        return this;
    }

    public JsonReply etag(int version) {
        headers.put("ETag", "\"" + version + "\"");
        return this;
    }

    /** {@link AdmissionFilter} sends the body later, when the request has given back all but those bytes. */
    @Override
    public void send(HttpServletRequest request, HttpServletResponse response) {
        byte[] bytes = ClientJson.json(body);
        headers.forEach(response::setHeader);
        response.setStatus(status.value());
        response.setContentType(body instanceof Problem.View ? "application/problem+json" : "application/json");
        response.setContentLength(bytes.length);
        request.setAttribute(UNSENT_BODY, bytes);
    }

    /** Empty if the answer is of another kind, and has been sent. */
    static byte[] unsentBody(HttpServletRequest request) {
        return request.getAttribute(UNSENT_BODY) instanceof byte[] body ? body : new byte[0];
    }
}
