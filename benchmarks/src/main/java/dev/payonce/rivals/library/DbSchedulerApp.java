package dev.payonce.rivals.library;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.serializer.Serializer;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import dev.payonce.platform.Settings;
import dev.payonce.rivals.Stripe;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import javax.sql.DataSource;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.json.JsonMapper;

/** db-scheduler runs each job straight from its table, with no queue. */
@Configuration(proxyBeanMethods = false)
public class DbSchedulerApp {
    private static final Duration POLL = Duration.ofMillis(25);

    public static void main(String[] args) {
        LibraryApp.run(DbSchedulerApp.class, Map.of());
    }

    /** The outcome and the removal of the task share a commit. */
    @Bean
    Task<Job> chargeTask(Charger charger, PlatformTransactionManager transactions) {
        TransactionTemplate transaction = new TransactionTemplate(transactions);
        return Tasks.custom("charge", Job.class).execute((instance, _) -> {
            Job job = instance.getData();
            charger.charge(job);
            return (_, execution) -> transaction.executeWithoutResult(_ -> {
                charger.settle(job);
                execution.remove();
            });
        });
    }

    /** Its README's settings for high throughput: one statement locks and fetches up to four jobs for each thread. */
    @Bean(initMethod = "start", destroyMethod = "stop")
    Scheduler scheduler(Settings settings, DataSource source, Task<Job> task) {
        int threads = Stripe.slots(settings);
        return Scheduler.create(new TransactionAwareDataSourceProxy(source), task)
                .pollUsingLockAndFetch(1.0, 4.0)
                .pollingInterval(POLL)
                .threads(threads)
                .executorService(
                        Executors.newFixedThreadPool(threads, Thread.ofVirtual().factory()))
                .serializer(new Json())
                .build();
    }

    /** As a batch of one, because a single schedule first queries for a duplicate, which the payment's insert has ruled out. */
    @Bean
    Scheduling scheduling(Scheduler scheduler, Task<Job> task) {
        return job -> scheduler.scheduleBatch(List.of(task.instance(Long.toString(job.seq()), job)), Instant.now());
    }

    /** Smaller and faster than its default, Java's serialization. */
    private static final class Json implements Serializer {
        @Override
        public byte[] serialize(Object data) {
            return JsonMapper.shared().writeValueAsBytes(data);
        }

        @Override
        public <T> T deserialize(Class<T> type, byte[] data) {
            return JsonMapper.shared().readValue(data, type);
        }
    }
}
