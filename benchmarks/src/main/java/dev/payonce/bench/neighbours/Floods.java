package dev.payonce.bench.neighbours;

import static java.net.HttpURLConnection.HTTP_ACCEPTED;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAUTHORIZED;

import dev.payonce.bench.load.Connection;
import dev.payonce.bench.load.JsonApi;
import dev.payonce.bench.load.Load;
import dev.payonce.bench.systems.BulkRun;
import dev.payonce.rig.Api;
import dev.payonce.rig.Order;
import dev.payonce.rig.Receiver;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import tools.jackson.databind.json.JsonMapper;

/** Loads of connections that each send a request as soon as the last is answered, and ignore {@code Retry-After}. */
final class Floods {
    private static final int CONNECTIONS = Load.CONCURRENT_CLIENTS;

    private Floods() {}

    /** 600 connections wait for the outcome of a payment that is due next week. */
    static void waiters(LoadRun run) {
        JsonApi account = run.system().newAccount();
        String request =
                Connection.request(account.api(), "GET " + scheduledPayment(run, account), "", Load.PREFER_WAIT);
        flood(run, account.api(), 600, HTTP_OK, _ -> request);
    }

    /** 700 connections replace the metadata of one payment. */
    static void patches(LoadRun run) {
        JsonApi account = run.system().newAccount();
        String patch = "PATCH " + scheduledPayment(run, account);
        flood(
                run,
                account.api(),
                700,
                HTTP_OK,
                number -> Connection.request(account.api(), patch, "{\"metadata\":{\"edit\":\"" + number + "\"}}"));
    }

    /** Cancels of batches that do not exist. */
    static void missingBatch(LoadRun run) {
        Api api = run.system().newAccount().api();
        flood(
                run,
                api,
                CONNECTIONS,
                HTTP_NOT_FOUND,
                number -> Connection.request(api, "POST /v1/batches/none-" + number + "/cancel", ""));
    }

    /** Cancels of 5,000 scheduled payments, over and over. Every tenth request cancels another batch. */
    static void cancels(LoadRun run) {
        JsonApi account = run.system().newAccount();
        List<String> ids = run.send(account, 5000, BulkRun.nextWeek()).ids();
        String batch = run.send(account, 100, BulkRun.nextWeek()).batch();
        flood(run, account.api(), CONNECTIONS, HTTP_OK, number -> {
            String path = number % 10 == 0 ? "batches/" + batch : "payments/" + ids.get(number % ids.size());
            return Connection.request(account.api(), "POST /v1/" + path + "/cancel", "");
        });
    }

    /** An operator's script syncs 1,000 charged payments, over and over. */
    static void syncs(LoadRun run) {
        List<String> ids = run.charge(run.system().newAccount(), 1000, Map.of());
        Api admin = run.system().admin().api();
        flood(
                run,
                admin,
                CONNECTIONS,
                HTTP_OK,
                number -> Connection.request(
                        admin, "POST /admin/v1/payments/" + ids.get(number % ids.size()) + "/sync", ""));
    }

    /** Resends of one event, to an endpoint that answers. */
    static void resends(LoadRun run) {
        JsonApi account = run.system().newAccount();
        String event = account.get(scheduledPayment(run, account) + "/events")
                .at("/data/0/id")
                .asString();
        Receiver receiver = new Receiver();
        run.afterwards(receiver::close);
        run.subscribe(account, receiver);
        String request = Connection.request(account.api(), "POST /v1/events/" + event + "/resend", "");
        flood(run, account.api(), CONNECTIONS, HTTP_ACCEPTED, _ -> request);
    }

    /** Each request has another unknown API key, which no cache can answer for. */
    static void badKeys(LoadRun run) {
        Api api = run.system().api().api();
        flood(
                run,
                api,
                CONNECTIONS,
                HTTP_UNAUTHORIZED,
                number -> Connection.request(
                        Api.client(api.url(), "payonce_%064d".formatted(number)), "GET /v1/payments", ""));
    }

    /** One account posts interactive payments far faster than the gateway's rate lets them be charged. */
    static void checkouts(LoadRun run) {
        JsonApi account = run.system().newAccount();
        String batch = run.send(account, 1, Map.of()).batch();
        String body = JsonMapper.shared()
                .writeValueAsString(Order.good().with("batch", batch).body());
        flood(
                run,
                account.api(),
                CONNECTIONS,
                HTTP_ACCEPTED,
                number -> Connection.request(account.api(), "POST /v1/payments", body, "Idempotency-Key: " + number));
    }

    /** The path of a new one. */
    private static String scheduledPayment(LoadRun run, JsonApi account) {
        return "/v1/payments/" + run.send(account, 1, BulkRun.nextWeek()).ids().getFirst();
    }

    /** Reports how many of the numbered requests get the status that one would get alone. */
    private static void flood(LoadRun run, Api api, int connections, int usualStatus, IntFunction<String> request) {
        AtomicInteger sent = new AtomicInteger();
        AtomicLong served = new AtomicLong();
        try (var _ = new Connections(connections, () -> {
            try (Connection connection = new Connection(api.url().getPort())) {
                while (!Thread.currentThread().isInterrupted()) {
                    if (connection.send(request.apply(sent.getAndIncrement())).status() == usualStatus) {
                        served.incrementAndGet();
                    }
                }
            }
        })) {
            run.measureRate("flood_served_per_second", served::get, run::pauseForPeriod);
        }
    }
}
