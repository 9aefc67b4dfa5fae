package dev.payonce.rig;

import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;

/**
 * Starts the classes that start no JVM while {@code ClassCacheTest} writes the archives that the others start theirs
 * from. In each group the longest come first, so that a run does not end with one of them alone.
 */
public final class LongestFirst implements ClassOrderer {
    private static final String THE_REST = "*";
    private static final List<String> ORDER = List.of(
            "ClassCacheTest",
            "RestoreTest",
            "SharedDatabaseTest",
            "BillingRunTest",
            "ThroughputTest",
            "ConsoleTest",
            "ConsolePaymentTest",
            "ConsoleOverviewTest",
            "RefundFaultsTest",
            "ReconciliationTest",
            THE_REST,
            "ChaosTest",
            "MoneyFaultsTest",
            "QueueFaultsTest",
            "DatabaseFaultsTest",
            "OutboxFaultsTest",
            "DevTest",
            "PackageTest",
            "DeployedProgramsTest",
            "UpgradeTest",
            "MotoTest",
            "EventFaultsTest",
            "TracesAndLogsTest",
            "MigrationTest",
            "AdminApiTest");

    @Override
    public void orderClasses(ClassOrdererContext context) {
        context.getClassDescriptors().sort(Comparator.comparingInt(type -> {
            int place = ORDER.indexOf(type.getTestClass().getSimpleName());
            return place < 0 ? ORDER.indexOf(THE_REST) : place;
        }));
    }
}
