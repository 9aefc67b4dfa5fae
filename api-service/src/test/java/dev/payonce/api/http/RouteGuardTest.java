package dev.payonce.api.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import org.junit.jupiter.api.Test;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.method.HandlerMethod;

class RouteGuardTest {
    public static final class Forgetful {
        @GetMapping("/v1/forgotten")
        public void route() {}
    }

    @Test
    void aRouteThatDeclaresNothingIsRefusedWhoeverAsks() throws NoSuchMethodException {
        var route = new HandlerMethod(new Forgetful(), "route");

        assertThatExceptionOfType(Problem.class)
                .isThrownBy(() -> new RouteGuard(null, null).preHandle(null, null, route))
                .satisfies(problem -> assertThat(problem.body().code()).isEqualTo("forbidden"));
    }
}
