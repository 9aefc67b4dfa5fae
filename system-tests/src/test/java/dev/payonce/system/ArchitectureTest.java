package dev.payonce.system;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.payonce.dev.process.Checkout;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The dependency arrows. */
class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importPaths(Stream.of(
                            "schema",
                            "platform",
                            "outbox",
                            "payment-core",
                            "gateway-stripe",
                            "api-service",
                            "outbox-relay",
                            "payment-worker",
                            "gateway-simulator",
                            "dev-stack",
                            "system-tests")
                    .map(module -> Checkout.root().resolve(module, "target", "classes"))
                    .toList());

    @ParameterizedTest
    @CsvSource({
        "schema, ''",
        "platform, schema",
        "outbox, platform schema",
        "core, outbox platform schema",
        "stripe, core platform",
        "relay, outbox platform",
        "api, stripe core outbox platform schema",
        "worker, stripe core outbox platform schema",
        "simulator, ''",
        "dev, schema",
        "rig, dev schema",
        "audit, rig"
    })
    void packageUsesOnly(String from, String allowed) {
        String[] packages = Stream.of((from + " " + allowed).split(" "))
                .map(name -> "dev.payonce." + name + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage(packages[0])
                .should()
                .dependOnClassesThat(resideInAPackage("dev.payonce..").and(resideOutsideOfPackages(packages)))
                .check(CLASSES);
    }

    @ParameterizedTest
    @CsvSource({
        "software.amazon.., dev.payonce.relay.. dev.payonce.worker dev.payonce.worker.queue dev.payonce.worker.restores",
        "com.stripe.., dev.payonce.stripe..",
    })
    void libraryIsUsedOnlyBy(String library, String users) {
        noClasses()
                .that()
                .resideOutsideOfPackages(users.split(" "))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(CLASSES);
    }

    @Test
    void theOutboxKnowsNoPayment() {
        noClasses()
                .that()
                .resideInAPackage("dev.payonce.outbox..")
                .should()
                .dependOnClassesThat()
                .haveSimpleNameStartingWith("Payment")
                .check(CLASSES);
    }
}
