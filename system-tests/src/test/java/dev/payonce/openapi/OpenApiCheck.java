package dev.payonce.openapi;

import dev.payonce.rig.Http;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Http.Request;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Fails a test whose traffic with the client API or the admin API contradicts the OpenAPI files. JUnit applies it to
 * every test, since it is listed in {@code META-INF/services}.
 *
 * <p>A violation is collected and not thrown, because a retry or a background thread could swallow it. It goes to the
 * test that started the thread. If there is none, or that one has ended, it goes to the next test that ends.
 */
public final class OpenApiCheck implements BeforeEachCallback, AfterEachCallback, AfterAllCallback {
    private static final int MAX_VIOLATIONS = 20;
    private static final InheritableThreadLocal<Violations> OF_THIS_TEST = new InheritableThreadLocal<>();
    private static final Violations OF_NO_TEST = new Violations();

    static {
        Http.observe(OpenApiCheck::check);
    }

    /** In a class of their own, so that a run with no API traffic does not load them. */
    private static final class Specifications {
        static final Specification CLIENT = new Specification("openapi.json");
        static final Specification ADMIN = new Specification("admin-openapi.json");
    }

    private static final class Violations {
        private final Set<String> found = new LinkedHashSet<>();
        private boolean testHasEnded;

        synchronized void add(String violation) {
            if (testHasEnded) {
                OF_NO_TEST.add(violation);
            } else if (found.size() < MAX_VIOLATIONS) {
                found.add(violation);
            }
        }

        synchronized List<String> take() {
            List<String> taken = List.copyOf(found);
            found.clear();
            return taken;
        }

        synchronized List<String> end() {
            testHasEnded = true;
            return take();
        }
    }

    /** {@link Http} calls it for every reply. A test that uses a plain socket calls it itself. */
    public static void check(Request request, Reply reply) {
        Violations violations = OF_THIS_TEST.get() == null ? OF_NO_TEST : OF_THIS_TEST.get();
        for (String violation : violations(request, reply)) {
            violations.add("%s %s got %d: %s"
                    .formatted(request.method(), request.url().getRawPath(), reply.status(), violation));
        }
    }

    static List<String> violations(Request request, Reply reply) {
        String path = request.url().getRawPath();
        // The simulator's Stripe API is under /v1/ too.
        boolean toSimulator = String.valueOf(request.header("Authorization")).startsWith("Bearer sk_test_");
        try {
            if (path.startsWith("/admin/v1/")) {
                return Specifications.ADMIN.violations(request, reply);
            }
            return path.startsWith("/v1/") && !toSimulator
                    ? Specifications.CLIENT.violations(request, reply)
                    : List.of();
        } catch (RuntimeException e) {
            return List.of("it could not be checked: " + e);
        }
    }

    @Override
    public void beforeEach(ExtensionContext test) {
        OF_THIS_TEST.set(new Violations());
        test.getStore(ExtensionContext.Namespace.GLOBAL).put(Violations.class, OF_THIS_TEST.get());
    }

    @Override
    public void afterEach(ExtensionContext test) {
        failOn(test.getStore(ExtensionContext.Namespace.GLOBAL)
                .get(Violations.class, Violations.class)
                .end());
    }

    @Override
    public void afterAll(ExtensionContext testClass) {
        failOn(List.of());
    }

    /** For the test of this class, which must not fail at its end. */
    static void failOnViolationsSoFar() {
        failOn(OF_THIS_TEST.get().take());
    }

    private static void failOn(List<String> ofThisTest) {
        List<String> all = new ArrayList<>(ofThisTest);
        OF_NO_TEST.take().forEach(violation -> all.add("(perhaps from another test) " + violation));
        if (!all.isEmpty()) {
            throw new AssertionError("The traffic contradicts the OpenAPI files:\n" + String.join("\n", all));
        }
    }
}
