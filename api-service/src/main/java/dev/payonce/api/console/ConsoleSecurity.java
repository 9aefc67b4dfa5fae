package dev.payonce.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.api.http.OperatorCredentials;
import dev.payonce.api.http.Problems;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.ConsoleSessions;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.URLEncoder;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.security.authentication.BadCredentialsException;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.firewall.DefaultRequestRejectedHandler;
import org.springframework.security.web.firewall.RequestRejectedHandler;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;

/** The console's login, CSRF protection and headers. No login is kept in memory, so any API can serve a request. */
@Configuration(proxyBeanMethods = false)
@EnableWebSecurity
class ConsoleSecurity {
    static final String HOME = "/console";
    static final String CHAIN = "springSecurityFilterChain";

    private static final Logger log = LoggerFactory.getLogger(ConsoleSecurity.class);
    private static final String LOGIN = HOME + "/login";
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            + "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    /** A login may redirect only to a page of the console. */
    private static final Pattern PAGE = Pattern.compile(HOME + "[\\w/-]{0,200}(\\?[!-~]{0,2000})?");

    @Bean
    SecurityFilterChain consoleChain(
            HttpSecurity http, OperatorCredentials operator, ConsoleSessions sessions, AuditLog audit) {
        LoginRepository logins = new LoginRepository(operator, sessions, audit);
        CookieCsrfTokenRepository tokens = new CookieCsrfTokenRepository();
        tokens.setCookieName("payonce_csrf");
        tokens.setCookiePath(HOME);
        tokens.setCookieCustomizer(cookie -> cookie.sameSite("Lax"));
        return http.authorizeHttpRequests(requests -> requests.requestMatchers(LOGIN, HOME + "/assets/*")
                        .permitAll()
                        .anyRequest()
                        .authenticated())
                .authenticationManager(given -> {
                    if (!operator.match(
                            given.getName(),
                            String.valueOf(given.getCredentials()).strip())) {
                        throw new BadCredentialsException("Wrong user or password.");
                    }
                    return logins.loggedIn();
                })
                .securityContext(context -> context.securityContextRepository(logins))
                .requestCache(AbstractHttpConfigurer::disable)
                .formLogin(form -> form.loginPage(LOGIN)
                        .successHandler(
                                (request, response, _) -> redirect(response, safePath(request.getParameter("next"))))
                        .failureHandler((request, response, _) -> {
                            log.warn("A login to the console from {} was refused", request.getRemoteAddr());
                            toLogin(response, "wrong", request.getParameter("next"));
                        }))
                .logout(logout -> logout.logoutUrl(HOME + "/logout")
                        .logoutSuccessHandler((_, response, _) -> redirect(response, LOGIN)))
                .csrf(csrf -> csrf.csrfTokenRepository(tokens))
                .exceptionHandling(refusals -> refusals.authenticationEntryPoint(
                                (request, response, _) -> toLogin(response, "needed", requestedPath(request)))
                        .accessDeniedHandler((_, _, _) -> {
                            throw Problems.of(
                                    HttpStatus.FORBIDDEN,
                                    "forbidden",
                                    "This form is out of date, so nothing was done. Load its page again.");
                        }))
                .headers(headers -> headers.contentSecurityPolicy(policy -> policy.policyDirectives(POLICY))
                        .referrerPolicy(referrer -> referrer.policy(ReferrerPolicy.SAME_ORIGIN)))
                .build();
    }

    /** Throws for a malformed URL, so that {@link ConsoleFilter} shows an error page. */
    @Bean
    RequestRejectedHandler rejections() {
        return new DefaultRequestRejectedHandler();
    }

    /** Only {@link ConsoleFilter} calls the chain. As a servlet filter it would see every client's request too. */
    @Bean
    FilterRegistrationBean<Filter> notAServletFilter(@Qualifier(CHAIN) Filter chain) {
        FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(chain);
        registration.setEnabled(false);
        return registration;
    }

    /** The location is only a path, because behind a load balancer the API knows neither its scheme nor its host. */
    static void redirect(HttpServletResponse response, String path) {
        response.setStatus(HttpStatus.SEE_OTHER.value());
        response.setHeader("Location", path);
    }

    private static void toLogin(HttpServletResponse response, String why, @Nullable String next) {
        redirect(response, LOGIN + "?why=" + why + "&next=" + URLEncoder.encode(safePath(next), UTF_8));
    }

    private static String requestedPath(HttpServletRequest request) {
        String query = request.getQueryString() == null ? "" : "?" + request.getQueryString();
        return request.getMethod().equals("GET") ? request.getRequestURI() + query : HOME;
    }

    private static String safePath(@Nullable String next) {
        return next != null && PAGE.matcher(next).matches() ? next : HOME;
    }
}
