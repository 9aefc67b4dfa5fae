package dev.payonce.api.http;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** An answer that a controller returns, and that writes itself. */
public interface Reply {
    void send(HttpServletRequest request, HttpServletResponse response) throws IOException;
}
