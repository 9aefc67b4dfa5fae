package dev.payonce.api.http;

import static java.util.Objects.requireNonNull;

import dev.payonce.api.http.RequestHeaders.IfMatch;
import dev.payonce.api.http.RequestHeaders.PreferWait;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.accounts.Accounts.Account;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.accounts.ValidKey;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Operator;
import dev.payonce.core.operators.Operators;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.requests.IdempotencyKey;
import dev.payonce.core.search.OwnedPayment;
import dev.payonce.core.search.PaymentSearch;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.stereotype.Component;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;
import org.springframework.web.servlet.HandlerMapping;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * The types that a controller's method may take. Spring resolves parameters from left to right, so their order decides
 * which problem a request with several gets. {@link Body} and {@link Query} are parsed only when the method reads them.
 */
@Component
record Arguments(
        Callers callers,
        Admission admission,
        Payments payments,
        PaymentSearch search,
        Accounts accounts,
        Operators operators)
        implements WebMvcConfigurer {
    @Override
    public void addArgumentResolvers(List<HandlerMethodArgumentResolver> resolvers) {
        resolvers.addAll(List.of(
                new Resolver<>(ValidKey.class, callers::key),
                new Resolver<>(Caller.class, request -> callers.key(request).caller()),
                new Resolver<>(Operator.class, callers::operator),
                new Resolver<>(Actor.class, request -> Callers.actor(callers.operator(request), request)),
                new Resolver<>(IdempotencyKey.class, RequestHeaders::idempotencyKey),
                new Resolver<>(PreferWait.class, RequestHeaders::preferWait),
                new Resolver<>(IfMatch.class, RequestHeaders::ifMatch),
                new Resolver<>(Body.class, request -> new Body(request, admission)),
                new Resolver<>(Query.class, Query::new),
                new Resolver<>(Form.class, request -> new Form(request::getParameter)),
                new Resolver<>(Payment.class, this::callersPayment),
                new Resolver<>(OwnedPayment.class, this::anyPayment),
                new Resolver<>(Operator.Stored.class, this::storedOperator),
                new Resolver<>(Account.class, this::account)));
    }

    private Payment callersPayment(HttpServletRequest request) {
        Caller caller = callers.key(request).caller();
        return PaymentId.parse(pathId(request))
                .flatMap(id -> payments.find(caller, id))
                .orElseThrow(() -> Problems.notFound("payment"));
    }

    /** For operators only, since it finds a payment of any account. */
    private OwnedPayment anyPayment(HttpServletRequest request) {
        return PaymentId.parse(pathId(request)).flatMap(search::find).orElseThrow(() -> Problems.notFound("payment"));
    }

    private Account account(HttpServletRequest request) {
        return accounts.find(pathId(request)).orElseThrow(() -> Problems.notFound("account"));
    }

    private Operator.Stored storedOperator(HttpServletRequest request) {
        return operators.find(pathId(request)).orElseThrow(() -> Problems.notFound("operator"));
    }

    private static String pathId(HttpServletRequest request) {
        var variables = (Map<?, ?>) request.getAttribute(HandlerMapping.URI_TEMPLATE_VARIABLES_ATTRIBUTE);
        return (String) requireNonNull(variables.get("id"));
    }

    private record Resolver<T>(Class<T> type, Function<HttpServletRequest, T> reader)
            implements HandlerMethodArgumentResolver {
        @Override
        public boolean supportsParameter(MethodParameter parameter) {
            return parameter.getParameterType() == type;
        }

        @Override
        public T resolveArgument(
                MethodParameter parameter,
                @Nullable ModelAndViewContainer container,
                NativeWebRequest request,
                @Nullable WebDataBinderFactory binders) {
            return reader.apply((HttpServletRequest) request.getNativeRequest());
        }
    }
}
