package dev.payonce.api.http;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.OK;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Writes what a controller returns: a {@link Reply}, or any other record as JSON with status 200. Controllers are not
 * {@code @RestController}s, because Spring's content negotiation is slow and would refuse some Accept headers.
 */
@Component
final class ReplyWriter implements HandlerMethodReturnValueHandler, WebMvcConfigurer {
    @Override
    public void addReturnValueHandlers(List<HandlerMethodReturnValueHandler> handlers) {
        handlers.add(this);
    }

    @Override
    public boolean supportsReturnType(MethodParameter returned) {
        Class<?> type = returned.getParameterType();
        return Reply.class.isAssignableFrom(type) || type.isRecord();
    }

    @Override
    public void handleReturnValue(
            @Nullable Object value, MethodParameter returned, ModelAndViewContainer container, NativeWebRequest web)
            throws IOException {
        container.setRequestHandled(true);
        Reply reply = value instanceof Reply given ? given : new JsonReply(OK, requireNonNull(value));
        HttpServletResponse response = requireNonNull(web.getNativeResponse(HttpServletResponse.class));
        reply.send((HttpServletRequest) web.getNativeRequest(), response);
    }
}
