package dev.payonce.api.http;

import static java.util.Objects.requireNonNull;
import static org.springframework.http.HttpStatus.OK;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.ArrayList;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.annotation.ResponseBody;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodReturnValueHandler;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;

/**
 * Writes what a controller returns: a {@link Reply}, or any other record as JSON with status 200. Controllers are not
 * {@code @RestController}s, because Spring's content negotiation is slow and would refuse some Accept headers.
 */
@Component
final class ReplyWriter implements HandlerMethodReturnValueHandler {
    /** Goes before Spring's own handlers, which would otherwise search for their annotations on every request. */
    ReplyWriter(RequestMappingHandlerAdapter adapter) {
        var handlers = new ArrayList<>(requireNonNull(adapter.getReturnValueHandlers()));
        handlers.addFirst(this);
        adapter.setReturnValueHandlers(handlers);
    }

    @Override
    public boolean supportsReturnType(MethodParameter returned) {
        Class<?> type = returned.getParameterType();
        return Reply.class.isAssignableFrom(type)
                || (type.isRecord() && !returned.hasMethodAnnotation(ResponseBody.class));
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
