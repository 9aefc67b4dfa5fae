package dev.payonce.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.Locale;

/** The page that stands in for the bank's 3-D Secure check. */
record ChallengePage(Accounts accounts) {
    static final String PREFIX = "/3d_secure/";

    FullHttpResponse answer(FullHttpRequest request) {
        try {
            return respond(request);
        } catch (ApiError.Refused refused) {
            return page(refused.error.status(), "<p>" + escape(refused.error.message()) + "</p>");
        }
    }

    private FullHttpResponse respond(FullHttpRequest request) {
        var uri = new QueryStringDecoder(request.uri());
        var query = Params.parse(uri.rawQuery());
        var account = accounts.find(query.text("account"));
        var intent = account == null ? null : account.ledger.intents.find(query.text("payment_intent"));
        var challenge = intent == null ? null : intent.challenge();
        if (account == null
                || intent == null
                || challenge == null
                || !uri.rawPath().equals(PREFIX + challenge.id())
                || !intent.clientSecret().equals(query.text("payment_intent_client_secret"))) {
            return page(404, "<p>There is no such challenge, or a newer attempt has replaced it.</p>");
        }
        boolean open = intent.status() == Intent.Status.REQUIRES_ACTION;
        if (!request.method().equals(HttpMethod.POST)) {
            return page(200, open ? form(intent.terms()) : ended(challenge.wayBack(intent)));
        }
        var form = Params.parse(request.content().toString(UTF_8));
        form.required("result");
        boolean passed = "pass".equals(form.oneOf("result", "pass", "fail"));
        if (open) {
            account.endChallenge(intent, passed);
        }
        var redirect = page(303, ended(challenge.wayBack(intent)));
        redirect.headers().set(HttpHeaderNames.LOCATION, challenge.wayBack(intent));
        return redirect;
    }

    private static String form(Intent.Terms terms) {
        return """
            <p>This page stands in for the bank. No real money moves.</p>
            <dl>
            <dt>Amount, in the smallest unit</dt><dd>%d %s</dd>
            <dt>Description</dt><dd>%s</dd>
            </dl>
            <form method="post">
            <button name="result" value="pass">Complete authentication</button>
            <button name="result" value="fail">Fail authentication</button>
            </form>""".formatted(
                        terms.amount(),
                        terms.currency().toUpperCase(Locale.ROOT),
                        escape(requireNonNullElse(terms.description(), "None")));
    }

    private static String ended(String wayBack) {
        return "<p>This challenge has ended. <a href=\"" + escape(wayBack) + "\">Return to the shop</a></p>";
    }

    private static FullHttpResponse page(int status, String html) {
        var document = """
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <link rel="icon" href="data:,">
            <title>3-D Secure test page</title>
            </head>
            <body><main>
            <h1>3-D Secure test page</h1>
            %s
            </main></body>
            </html>
            """.formatted(html);
        var response = Connection.response(status, "text/html; charset=utf-8", document.getBytes(UTF_8));
        response.headers().set(HttpHeaderNames.CACHE_CONTROL, "no-store");
        return response;
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace("\"", "&quot;");
    }
}
