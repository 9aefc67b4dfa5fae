package dev.payonce.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.api.Routes.Route;
import dev.payonce.api.http.NeedsNoLogin;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.NeedsScope;
import dev.payonce.core.operators.Role;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RoutePermissionsTest {
    private static final List<Route> ROUTES = Routes.all();

    @Test
    void everyRouteDeclaresOnePermissionOfItsOwnKind() {
        assertThat(ROUTES).hasSizeGreaterThan(70).allSatisfy(route -> {
            var ofItsKind = route.path().startsWith("/v1/") ? NeedsScope.class : NeedsRole.class;
            assertThat(declarations(route))
                    .as("the permission of %s", route)
                    .singleElement()
                    .isIn(ofItsKind, NeedsNoLogin.class);
        });
    }

    @Test
    void onlyTheseRoutesNeedNoLogin() {
        assertThat(ROUTES)
                .filteredOn(route -> route.handler().isAnnotationPresent(NeedsNoLogin.class))
                .extracting(route -> route.toString().replaceFirst("\\{.*", "*"))
                .containsExactlyInAnyOrder(
                        "GET /openapi.json",
                        "GET /docs",
                        "POST /v1/gateway-events/stripe",
                        "GET /console/assets/*",
                        "GET /console/login",
                        "POST /console/login",
                        "POST /console/logout",
                        "GET /console/sso",
                        "GET /console/sso/callback");
    }

    @Test
    void aViewerChangesNothingButTheirOwnPassword() {
        assertThat(routesOf(Role.VIEWER))
                .filteredOn(route -> !route.startsWith("GET "))
                .containsExactlyInAnyOrder(
                        "POST /admin/v1/password", "POST /console/profile/password", "ANY /console/**");
    }

    /** With the tests above, this leaves every other change to admins. */
    @Test
    void supportAndFinanceGetOnlyTheseRoutes() {
        assertThat(routesOf(Role.SUPPORT))
                .containsExactlyInAnyOrder(
                        "POST /admin/v1/payments/{id}/sync",
                        "POST /console/payments/{id}/cancel",
                        "POST /console/payments/{id}/retry",
                        "POST /console/payments/{id}/sync",
                        "POST /console/payments/{id}/refund",
                        "GET /console/payments/{id}/refund",
                        "POST /console/payments/{id}/refunds");
        assertThat(routesOf(Role.FINANCE))
                .containsExactlyInAnyOrder(
                        "POST /admin/v1/findings/{id}/resolve",
                        "POST /console/findings/{id}/resolve",
                        "GET /console/payments.csv");
    }

    private static List<String> routesOf(Role role) {
        return ROUTES.stream()
                .filter(route -> route.handler().isAnnotationPresent(NeedsRole.class)
                        && route.handler().getAnnotation(NeedsRole.class).value() == role)
                .map(Route::toString)
                .toList();
    }

    private static List<Class<? extends Annotation>> declarations(Route route) {
        return Stream.<Class<? extends Annotation>>of(NeedsScope.class, NeedsRole.class, NeedsNoLogin.class)
                .filter(route.handler()::isAnnotationPresent)
                .toList();
    }
}
