package dev.payonce.core.webhooks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.IDN;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An endpoint's URL. It may have a user and a password, and {@link #toString} shows neither. */
public final class WebhookUrl {
    public static final String RULE = "must be like https://example.com/webhooks";

    public static final String MASK_RULE =
            "must have the real user and password. *** stands for them only while the scheme, host and port stay the same";

    private static final String MASK = "***";
    private static final int MAX_PORT = 65_535;

    /** {@link URI} finds no host in a name that has an underscore or is not ASCII. */
    private static final Pattern PARTS = Pattern.compile(
            "(?<scheme>(?i)https?://)(?:(?<user>[^/?#]+)@)?(?<host>\\[[^]]+]|[^:/?#]+)(?<port>:\\d*|)(?<rest>[/?#].*|)");

    /** The JDK follows IDNA 2003, under which a name with one of these leads to another host than it does today. */
    private static final Pattern CHANGED_IN_IDNA_2008 = Pattern.compile("[ßẞς\\u200c\\u200d]");

    private final URI target;
    private final String host;
    private final @Nullable String userInfo;
    private final @Nullable String authorization;

    private WebhookUrl(Matcher parts) {
        this.host = IDN.toASCII(parts.group("host"));
        this.target = URI.create(URI.create(parts.group("scheme") + host + parts.group("port") + parts.group("rest"))
                .toASCIIString());
        this.userInfo = parts.group("user");
        this.authorization = userInfo == null ? null : basic(userInfo);
    }

    public static Optional<WebhookUrl> parse(String text) {
        Matcher parts = PARTS.matcher(text.strip());
        if (!parts.matches()
                || hasUnencodedPassword(parts)
                || CHANGED_IN_IDNA_2008.matcher(parts.group("host")).find()) {
            return Optional.empty();
        }
        try {
            return Optional.of(new WebhookUrl(parts)).filter(url -> isServer(url.host, parts.group("port")));
        } catch (IllegalArgumentException _) {
            return Optional.empty();
        }
    }

    /** The same text, with {@code ***} for its user and password. The user is hidden too, since it may be a token. */
    public static String masked(String stored) {
        return stored.replaceFirst("^([^/]*//)[^/?#]*@", "$1" + MASK + "@");
    }

    /** In {@code https://user:12/34@example.com} the user would pass for the host, and the password would be shown. */
    private static boolean hasUnencodedPassword(Matcher parts) {
        return !parts.group("port").isEmpty()
                && parts.group("host").matches("(?!localhost$)[^.\\[]+")
                && parts.group("rest").contains("@");
    }

    /** By the rules of {@link URI}, with an underscore counting as a letter. */
    private static boolean isServer(String host, String port) {
        String name = host.replace('_', 'x');
        URI server = URI.create("//" + name + port);
        return name.equals(server.getHost()) && server.getPort() != 0 && server.getPort() <= MAX_PORT;
    }

    private static String basic(String userInfo) {
        // In ISO 8859-1 each character is one byte, so any percent-encoded bytes come through unchanged.
        String encoded = new String(userInfo.getBytes(UTF_8), ISO_8859_1).replace("+", "%2B");
        String pair = URLDecoder.decode(encoded.contains(":") ? encoded : encoded + ":", ISO_8859_1);
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(ISO_8859_1));
    }

    /** Where to post: in ASCII, and without the user and the password. */
    public URI target() {
        return target;
    }

    /** The value of the Authorization header, if the URL has a user. */
    public Optional<String> authorization() {
        return Optional.ofNullable(authorization);
    }

    String host() {
        return host;
    }

    /** With the password, to be stored. */
    String reveal() {
        return withUser(userInfo);
    }

    /** Whether it has the {@code ***} of a URL that was shown, in place of a user and a password. */
    public boolean isMasked() {
        return MASK.equals(userInfo);
    }

    /**
     * What to store in place of a stored URL. A mask keeps the stored user and password, but is refused if there are
     * none, or if they would then be sent to another server.
     */
    Optional<String> replacing(String stored) {
        return isMasked()
                ? parse(stored)
                        .filter(old -> old.userInfo != null && old.server().equalsIgnoreCase(server()))
                        .map(old -> withUser(old.userInfo))
                : Optional.of(reveal());
    }

    private String server() {
        return target.getScheme() + "://" + target.getRawAuthority();
    }

    private String withUser(@Nullable String user) {
        return user == null
                ? target.toString()
                : target.toString().replaceFirst("//", Matcher.quoteReplacement("//" + user + "@"));
    }

    @Override
    public String toString() {
        return masked(reveal());
    }
}
