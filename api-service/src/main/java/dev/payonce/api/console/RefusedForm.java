package dev.payonce.api.console;

import dev.payonce.api.http.Problem;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A form that was refused. The page that it came from is shown again, with its input and the reason.
 *
 * @param action the path that it was sent to, which tells it from the page's other forms
 */
record RefusedForm(String action, Map<String, String[]> input, Problem.View problem) {
    /** The page that a posted form came from, as {@code form.jte} names it. */
    static Optional<String> pageOf(HttpServletRequest request) {
        return request.getMethod().equals("POST")
                ? Optional.ofNullable(request.getParameter("_page")).filter(ConsoleSecurity.PAGE.asMatchPredicate())
                : Optional.empty();
    }

    static @Nullable RefusedForm of(HttpServletRequest request) {
        return (RefusedForm) request.getAttribute(RefusedForm.class.getName());
    }

    /** Has the page that answers this request show the form with this action as refused. */
    static void keep(String action, Problem problem, HttpServletRequest request, HttpServletResponse response) {
        var refused = new RefusedForm(action, Map.copyOf(request.getParameterMap()), problem.body());
        request.setAttribute(RefusedForm.class.getName(), refused);
        problem.headers().forEach(response::setHeader);
        response.setStatus(problem.body().status());
    }

    /** Answers the POST with what a GET of the page shows. */
    static void showOn(String page, Problem problem, HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        keep(request.getRequestURI(), problem, request, response);
        var asGet = new HttpServletRequestWrapper(request) {
            @Override
            public String getMethod() {
                return "GET";
            }
        };
        request.getRequestDispatcher(page).forward(asGet, response);
    }
}
