import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Map;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.jooq.codegen.GenerationTool;
import org.jooq.meta.jaxb.Configuration;
import org.jooq.meta.jaxb.Database;
import org.jooq.meta.jaxb.ForcedType;
import org.jooq.meta.jaxb.Generate;
import org.jooq.meta.jaxb.Generator;
import org.jooq.meta.jaxb.Logging;
import org.jooq.meta.jaxb.Target;

/** Migrates a throwaway PostgreSQL and generates the jOOQ classes from it, unless the migrations are unchanged. */
final class GenerateJooq {
    private static final Path MIGRATIONS = Path.of("src/main/resources/db/migration");
    private static final Path GENERATED_FROM = Path.of("target/jooq-generated-from.txt");

    public static void main(String[] args) throws Exception {
        String inputs = inputs();
        if (Files.exists(GENERATED_FROM) && Files.readString(GENERATED_FROM).equals(inputs)) {
            return;
        }
        try (EmbeddedPostgres postgres = EmbeddedPostgres.start();
                Connection connection = postgres.getPostgresDatabase().getConnection()) {
            Flyway.configure()
                    .dataSource(postgres.getPostgresDatabase())
                    .locations("filesystem:" + MIGRATIONS)
                    .placeholders(Map.of("serviceRole", ""))
                    .load()
                    .migrate();
            GenerationTool tool = new GenerationTool();
            tool.setConnection(connection);
            tool.run(new Configuration().withLogging(Logging.WARN).withGenerator(generator()));
        }
        Files.writeString(GENERATED_FROM, inputs);
    }

    private static Generator generator() {
        return new Generator()
                .withDatabase(new Database()
                        .withInputSchema("public")
                        .withOutputSchemaToDefault(true)
                        .withIncludeIndexes(false)
                        .withForcedTypes(new ForcedType().withName("INSTANT").withIncludeTypes("timestamp.*zone")))
                .withGenerate(new Generate().withRelations(false))
                .withTarget(new Target()
                        .withPackageName("dev.payonce.schema.generated")
                        .withDirectory("target/generated-sources/jooq"));
    }

    private static String inputs() throws IOException {
        StringBuilder inputs = new StringBuilder(Files.readString(Path.of("src/build/GenerateJooq.java")));
        try (Stream<Path> files = Files.list(MIGRATIONS)) {
            for (Path file : files.sorted().toList()) {
                inputs.append(Files.readString(file));
            }
        }
        return inputs.toString();
    }
}
