package dev.payonce.rivals.textbook;

import dev.payonce.platform.Settings;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.startup.ServiceConfiguration;
import dev.payonce.rivals.Libraries;
import dev.payonce.rivals.Sqs;
import java.util.List;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;

/** The textbook's relay. It has no window and no rate limit, which only spares it work. */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
@Import({ServiceConfiguration.class, Sqs.class})
public class TextbookRelay {
    public static final String THREADS = "TEXTBOOK_RELAY_THREADS";

    public static void main(String[] args) {
        // The worker's properties file is the one on this class path that sets up the SQS client.
        Libraries.run("worker", List.of(Libraries.AWS), TextbookRelay.class);
    }

    @Bean
    ApplicationRunner publisher(Settings settings, Database database, Sqs queue) {
        return _ -> new Publisher(database, queue).start(settings.integer(THREADS, 1, 1, 64));
    }
}
