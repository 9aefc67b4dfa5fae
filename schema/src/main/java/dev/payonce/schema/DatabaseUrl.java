package dev.payonce.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** Reads a database URL as {@code psql} takes it. Its errors never quote the URL, which has a password. */
public final class DatabaseUrl {
    private static final Pattern FORM =
            Pattern.compile("postgres(?:ql)?://(?:(?<user>[^:@/]+)(?::(?<password>[^/]*))?@)?"
                    + "(?<address>(?:[\\w.-]+|\\[[\\p{XDigit}:]+])(?::\\d{1,5})?/[^@/?]+(?:\\?[^@]*)?)");

    private static final class Source extends PGSimpleDataSource {
        private static final long serialVersionUID = 1;

        /**
         * Hikari passes its own short wait here. A login timeout would also count our side's work, which is loading
         * classes and hashing the password, and on a busy machine every connection would be abandoned half made. So it
         * bounds only the TCP connect, and the socket timeout bounds each answer of the server.
         */
        @Override
        public void setLoginTimeout(int seconds) {
            setConnectTimeout(seconds);
        }
    }

    private DatabaseUrl() {}

    /** An unpooled source of connections to the database that the URL names. */
    public static PGSimpleDataSource dataSource(String url) {
        PGSimpleDataSource source = parse(url.strip())
                .orElseThrow(() -> new IllegalArgumentException(
                        "The database URL must look like postgresql://user:password@host:5432/database."));
        // A secret store hands out a password by itself.
        if (source.getPassword() == null) {
            source.setPassword(System.getenv("PAYONCE_DATABASE_PASSWORD"));
        }
        // Without this the driver sends SET on connecting, which pins a pooler's connection.
        source.setAssumeMinServerVersion("15");
        // The server's detail can quote a whole row.
        source.setLogServerErrorDetail(false);
        return source;
    }

    private static Optional<PGSimpleDataSource> parse(String url) {
        Matcher parts = FORM.matcher(url);
        if (!parts.matches()) {
            return Optional.empty();
        }
        PGSimpleDataSource source = new Source();
        try {
            source.setUrl("jdbc:postgresql://" + parts.group("address"));
            if (parts.group("user") != null) {
                source.setUser(decode(parts.group("user")));
                source.setPassword(decode(parts.group("password")));
            }
        } catch (IllegalArgumentException quotesTheUrl) {
            return Optional.empty();
        }
        return Optional.of(source);
    }

    private static @Nullable String decode(@Nullable String part) {
        return part == null ? null : URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
    }
}
