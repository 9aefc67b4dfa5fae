package dev.payonce.api.console;

import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletResponse;
import java.util.regex.Pattern;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.http.HttpStatus;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.configurers.AbstractHttpConfigurer;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.csrf.CookieCsrfTokenRepository;
import org.springframework.security.web.firewall.DefaultRequestRejectedHandler;
import org.springframework.security.web.firewall.RequestRejectedHandler;
import org.springframework.security.web.header.writers.ReferrerPolicyHeaderWriter.ReferrerPolicy;

/** The console's sessions, CSRF protection and headers. Each route says itself whether it needs a login. */
@Configuration(proxyBeanMethods = false)
@EnableWebSecurity
class ConsoleSecurity {
    static final String HOME = "/console";
    static final String CHAIN = "springSecurityFilterChain";

    /** The path and query of a page. */
    static final Pattern PAGE = Pattern.compile(HOME + "(/[\\w-]{1,100}){0,9}/?(\\?[!-~]{0,2000})?");

    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
            + "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

    /** The CSRF token is not replaced at a login or a logout, so the forms in other tabs stay valid. */
    @Bean
    SecurityFilterChain consoleChain(HttpSecurity http, LoginRepository logins, LoginPage loginPage) {
        CookieCsrfTokenRepository tokens = new CookieCsrfTokenRepository();
        tokens.setCookieName("payonce_csrf");
        tokens.setCookiePath(HOME);
        tokens.setCookieCustomizer(cookie -> cookie.sameSite("Lax"));
        return http.securityContext(context -> context.securityContextRepository(logins))
                .requestCache(AbstractHttpConfigurer::disable)
                .logout(AbstractHttpConfigurer::disable)
                .csrf(csrf -> csrf.csrfTokenRepository(tokens))
                .exceptionHandling(refusals -> refusals.accessDeniedHandler((request, response, _) ->
                        loginPage.withoutCsrfToken(request).send(request, response)))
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
}
