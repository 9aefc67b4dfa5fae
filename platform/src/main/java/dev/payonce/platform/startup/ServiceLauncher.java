package dev.payonce.platform.startup;

import java.security.Security;
import org.springframework.boot.builder.SpringApplicationBuilder;

/** Starts one of the Spring Boot services. */
public final class ServiceLauncher {
    private ServiceLauncher() {}

    public static void run(String name, Class<?>... configurations) {
        prepareJvm();
        try {
            builder(name, configurations).run();
        } catch (RuntimeException reported) {
            // Spring has said why. A thread that some bean has started must not keep the process alive.
            System.exit(1);
        }
    }

    /** The configurations with {@code service.properties}, and over it the properties file of that name. */
    public static SpringApplicationBuilder builder(String name, Class<?>... configurations) {
        return new SpringApplicationBuilder(configurations)
                .properties(
                        "spring.application.name=" + name,
                        "spring.config.location=classpath:service.properties,classpath:" + name + ".properties");
    }

    /** What any program must set before it opens the database. */
    public static void prepareJvm() {
        // A database failover moves the host name to another address.
        Security.setProperty("networkaddress.cache.ttl", "5");
        System.setProperty("org.jooq.no-logo", "true");
        System.setProperty("org.jooq.no-tips", "true");
    }
}
