package dev.payonce.rivals;

import static java.util.stream.Collectors.joining;

import dev.payonce.platform.startup.ServiceLauncher;
import java.util.List;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.context.annotation.ImportCandidates;

/** All rivals share one class path, so each turns off the auto-configuration of the others' libraries. */
public final class Libraries {
    public static final String AWS = "io.awspring.";
    public static final String TRANSACTIONS = "org.springframework.boot.transaction.";
    public static final String NAMASTACK = "io.namastack.";
    public static final String MODULITH = "org.springframework.modulith.events.";

    private static final List<String> OPTIONAL = List.of(
            AWS,
            TRANSACTIONS,
            NAMASTACK,
            "org.springframework.modulith.",
            "org.springframework.boot.jdbc.",
            "org.springframework.boot.persistence.");

    private Libraries() {}

    /** Starts as {@link ServiceLauncher#run} does, with only these of the optional libraries. */
    public static void run(String name, List<String> wanted, Class<?>... configurations) {
        System.setProperty(
                "spring.autoconfigure.exclude",
                ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                        .filter(candidate -> OPTIONAL.stream().anyMatch(candidate::startsWith)
                                && wanted.stream().noneMatch(candidate::startsWith))
                        .collect(joining(",")));
        // A running pool takes up the longer wait that Stripe gives it only at its next housekeeping.
        System.setProperty("com.zaxxer.hikari.housekeeping.periodMs", "1000");
        ServiceLauncher.run(name, configurations);
    }
}
