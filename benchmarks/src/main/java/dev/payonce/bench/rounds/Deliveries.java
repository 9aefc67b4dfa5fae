package dev.payonce.bench.rounds;

import com.sun.net.httpserver.HttpServer;
import dev.payonce.bench.host.BenchException;
import dev.payonce.bench.load.JsonApi;
import dev.payonce.bench.load.Load;
import dev.payonce.bench.load.Until;
import dev.payonce.bench.report.Figures;
import dev.payonce.bench.systems.RunningSystem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import tools.jackson.databind.JsonNode;

/** Webhooks and the feed: how fast events get out, and what an endpoint that hangs costs the charges. */
final class Deliveries {
    private static final int PAYMENTS_PER_SECOND_OF_SCALE = 1000;
    private static final int EVENTS_PER_PAYMENT = 2;
    private static final int POLLS = 2000;

    private Deliveries() {}

    static void measure(RunningSystem system, Duration scale, Figures figures) {
        int payments = Math.toIntExact(scale.toSeconds() * PAYMENTS_PER_SECOND_OF_SCALE);
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        HttpServer server = listen(over);
        try {
            String url = "http://127.0.0.1:" + server.getAddress().getPort();
            system.reset();
            String answering = subscribe(system, url + "/answer");
            charge(system, payments);
            system.reset();
            double usual = charge(system, payments);
            long left = system.tables().unfinished();
            long start = System.nanoTime();
            system.awaitUnfinished(0);
            // What is left once the charges have ended goes out with the cores to itself.
            figures.add(
                    "deliveries_per_second",
                    Load.Burst.since(start, Math.toIntExact(left)).perSecond());
            if (system.tables().number("select count(*) from delivery where error is null")
                    != (long) payments * EVENTS_PER_PAYMENT) {
                throw BenchException.logged("Some events were not delivered");
            }
            readFeed(system.api(), figures);
            system.api().send("DELETE", answering, Map.of());
            system.reset();

            String hanging = subscribe(system, url + "/hang");
            double withHang = charge(system, payments);
            system.api().send("DELETE", hanging, Map.of());
            figures.add("charges_per_second_answering", usual);
            figures.add("charges_per_second_hanging", withHang);
            figures.add("percent_kept_when_hanging", 100 * withHang / usual);
        } finally {
            over.complete(true);
        }
        system.reset();
        server.stop(0);
    }

    private static String subscribe(RunningSystem system, String url) {
        return "/v1/webhook-endpoints/"
                + system.api()
                        .send("POST", "/v1/webhook-endpoints", Map.of("url", url))
                        .path("id")
                        .asString();
    }

    private static double charge(RunningSystem system, int payments) {
        long start = System.nanoTime();
        system.load().post(Load.CONCURRENT_CLIENTS, payments, Until.ACCEPTED);
        system.awaitCharges();
        return Load.Burst.since(start, payments).perSecond();
    }

    private static void readFeed(JsonApi api, Figures figures) {
        String cursor = "";
        // The first pass warms it up.
        for (int pass = 0; pass < 2; pass++) {
            long start = System.nanoTime();
            int events = 0;
            cursor = "";
            for (int read = 1; read > 0; events += read) {
                JsonNode page = api.get("/v1/events?limit=1000" + cursor);
                cursor = "&cursor=" + page.path("next_cursor").asString();
                read = page.path("data").size();
            }
            if (pass == 1) {
                figures.add(
                        "feed_events_per_second",
                        Load.Burst.since(start, events).perSecond());
            }
        }
        long start = System.nanoTime();
        for (int poll = 0; poll < POLLS; poll++) {
            api.get("/v1/events?limit=1000" + cursor);
        }
        figures.add(
                "feed_empty_polls_per_second", Load.Burst.since(start, POLLS).perSecond());
    }

    private static HttpServer listen(CompletableFuture<Boolean> over) {
        try {
            HttpServer server = HttpServer.create(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), Load.CONCURRENT_CLIENTS);
            server.setExecutor(Thread::startVirtualThread);
            server.createContext("/", exchange -> {
                try (exchange) {
                    exchange.getRequestBody().readAllBytes();
                    if (exchange.getRequestURI().getPath().equals("/hang")) {
                        over.join();
                    }
                    exchange.sendResponseHeaders(204, -1);
                }
            });
            server.start();
            return server;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
