package dev.payonce.simulator;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a confirm, which a create takes only with {@code confirm=true}.
 *
 * @param acceptsMandate whether {@code mandate_data} was sent
 */
record ConfirmParams(
        boolean offSession,
        @Nullable String returnUrl,
        @Nullable String mandate,
        boolean acceptsMandate) {
    private static final String ACCEPTANCE_TYPE = "mandate_data[customer_acceptance][type]";
    private static final String ACCEPTED_AT = "mandate_data[customer_acceptance][accepted_at]";
    private static final String IP_ADDRESS = "mandate_data[customer_acceptance][online][ip_address]";
    private static final String USER_AGENT = "mandate_data[customer_acceptance][online][user_agent]";
    private static final List<String> NAMES =
            List.of("off_session", "return_url", "mandate", ACCEPTANCE_TYPE, ACCEPTED_AT, IP_ADDRESS, USER_AGENT);

    /** Those names, and the names of these parameters. */
    static List<String> namesAnd(String... others) {
        return Stream.concat(Arrays.stream(others), NAMES.stream()).toList();
    }

    static ConfirmParams of(Params params) {
        var parsed = new ConfirmParams(
                params.flag("off_session"), returnUrl(params), params.text("mandate"), acceptsMandate(params));
        if (parsed.mandate != null && parsed.acceptsMandate) {
            throw ApiError.parameter(null, "mandate", "It cannot be sent with mandate_data.")
                    .raise();
        }
        return parsed;
    }

    /** For a create that does not confirm. */
    void checkNoneSent() {
        refuseIf(offSession, "off_session");
        refuseIf(returnUrl != null, "return_url");
        refuseIf(mandate != null, "mandate");
        refuseIf(acceptsMandate, "mandate_data");
    }

    private static void refuseIf(boolean sent, String name) {
        if (sent) {
            throw ApiError.parameter(null, name, name + " can only be used with confirm=true.")
                    .raise();
        }
    }

    private static @Nullable String returnUrl(Params params) {
        var url = params.text("return_url");
        if (url != null && !isAbsoluteUrl(url)) {
            throw ApiError.parameter("url_invalid", "return_url", "Not a valid URL.")
                    .raise();
        }
        return url;
    }

    /** Any scheme will do, since a mobile app has its own. */
    private static boolean isAbsoluteUrl(String text) {
        try {
            var uri = new URI(text);
            return uri.isAbsolute() && !uri.isOpaque();
        } catch (URISyntaxException _) {
            return false;
        }
    }

    private static boolean acceptsMandate(Params params) {
        if (params.array("mandate_data").isEmpty()) {
            return false;
        }
        params.required(ACCEPTANCE_TYPE);
        params.integer(ACCEPTED_AT, 0);
        if ("online".equals(params.oneOf(ACCEPTANCE_TYPE, "online", "offline"))) {
            params.required(IP_ADDRESS);
            params.required(USER_AGENT);
        }
        return true;
    }
}
