package dev.payonce.platform;

import java.io.IOException;
import org.apache.hc.core5.http.HttpResponse;

/** An answer's status line has arrived, but its headers are too large, malformed or cut short. */
public final class UnreadableHeadersException extends IOException {
    private final transient HttpResponse head;

    UnreadableHeadersException(HttpResponse head) {
        this.head = head;
    }

    /** The status, and the headers that could be read. */
    public HttpResponse head() {
        return head;
    }
}
