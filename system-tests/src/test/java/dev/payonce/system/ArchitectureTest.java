package dev.payonce.system;

import static com.tngtech.archunit.base.DescribedPredicate.anyElementThat;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaCall.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.assignableTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.type;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.nameMatching;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noMethods;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.payonce.dev.process.Checkout;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.ReadReplica;
import dev.payonce.platform.db.SqlFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.web.bind.annotation.RequestMapping;

/** Which code may use which. */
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

    /** The packages that are deployed, without the generated classes, which refer to each other. */
    private static final JavaClasses PRODUCT = CLASSES.that(resideInAnyPackage(
            "dev.payonce.schema",
            "dev.payonce.platform..",
            "dev.payonce.outbox..",
            "dev.payonce.core..",
            "dev.payonce.stripe..",
            "dev.payonce.api..",
            "dev.payonce.relay..",
            "dev.payonce.worker.."));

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

    @Test
    void noPackageIsPartOfACycle() {
        slices().matching("dev.payonce.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void onlyTheStripeModuleHasClassesNamedAfterStripe() {
        classes()
                .that()
                .haveNameMatching("(?i).*stripe.*")
                .should()
                .resideInAPackage("dev.payonce.stripe")
                .check(PRODUCT);
    }

    @Test
    void servicesUseTheStripeModuleOnlyWhereTheyAreWired() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.payonce.stripe")
                .and()
                .areNotMetaAnnotatedWith(SpringBootConfiguration.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.payonce.stripe")
                .check(PRODUCT);
    }

    @Test
    void controllersTakeAndReturnNoServletObject() {
        var servlet = resideInAPackage("jakarta.servlet..");
        noMethods()
                .that()
                .areMetaAnnotatedWith(RequestMapping.class)
                .should()
                .haveRawParameterTypes(anyElementThat(servlet))
                .orShould()
                .haveRawReturnType(servlet)
                .check(PRODUCT);
    }

    /** Stores live in the outbox and in payment-core. Anything else may only catch their exceptions. */
    @ParameterizedTest
    @ValueSource(strings = {"api", "relay", "worker", "stripe", "core.gateway", "core.requests", "core.money"})
    void packageRunsNoSql(String name) {
        noClasses()
                .that()
                .resideInAPackage("dev.payonce." + name + "..")
                .should()
                .dependOnClassesThat(
                        resideInAnyPackage("org.jooq..", "java.sql..", "dev.payonce.schema.generated.tables..")
                                .or(type(SqlFile.class))
                                .and(not(assignableTo(Exception.class))))
                .orShould()
                .callMethodWhere(target(owner(type(Database.class).or(type(ReadReplica.class))))
                        .and(target(nameMatching("statement|execute|transaction"))))
                .orShould()
                .callMethodWhere(target(owner(resideInAPackage("org.springframework.jdbc.."))))
                .check(PRODUCT);
    }
}
