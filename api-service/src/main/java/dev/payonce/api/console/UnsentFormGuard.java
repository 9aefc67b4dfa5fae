package dev.payonce.api.console;

import dev.payonce.api.http.Problems;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerInterceptor;
import org.springframework.web.servlet.config.annotation.InterceptorRegistry;
import org.springframework.web.servlet.config.annotation.WebMvcConfigurer;

/**
 * Refuses a form that the login page has kept, so that its own page shows it again. It may be days old, and somebody
 * else may have logged in.
 */
@Component
record UnsentFormGuard() implements HandlerInterceptor, WebMvcConfigurer {
    @Override
    public void addInterceptors(InterceptorRegistry registry) {
        registry.addInterceptor(this)
                .addPathPatterns(ConsoleSecurity.HOME + "/**")
                .excludePathPatterns(LoginPage.PATH);
    }

    @Override
    public boolean preHandle(HttpServletRequest request, HttpServletResponse response, Object handler) {
        if (request.getMethod().equals("POST") && request.getParameter(LoginForm.UNSENT_TO) != null) {
            throw Problems.of(
                    HttpStatus.CONFLICT, "You are logged in again. Send the form again if you still mean it.");
        }
        return true;
    }
}
