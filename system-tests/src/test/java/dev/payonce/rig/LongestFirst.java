package dev.payonce.rig;

import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.ClassOrderer;
import org.junit.jupiter.api.ClassOrdererContext;

/** Starts the longest classes first, so that a run does not end with one of them alone. */
public final class LongestFirst implements ClassOrderer {
    /** The first leaves the archives that later processes start from. The next three start no JVM meanwhile. */
    private static final List<String> FIRST = List.of(
            "ClassCacheTest",
            "RestoreTest",
            "SharedDatabaseTest",
            "BillingRunTest",
            "ChaosTest",
            "DevTest",
            "DatabaseFaultsTest",
            "MoneyFaultsTest",
            "QueueFaultsTest",
            "OutboxFaultsTest",
            "PackageTest",
            "DeployedProgramsTest",
            "ThroughputTest",
            "ConsoleTest",
            "UpgradeTest",
            "MotoTest",
            "RefundFaultsTest",
            "ReconciliationTest",
            "MetricsTest");

    @Override
    public void orderClasses(ClassOrdererContext context) {
        context.getClassDescriptors().sort(Comparator.comparingInt(type -> {
            int place = FIRST.indexOf(type.getTestClass().getSimpleName());
            return place < 0 ? FIRST.size() : place;
        }));
    }
}
