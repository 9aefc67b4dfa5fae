package dev.payonce.simulator;

import static java.util.Objects.requireNonNull;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The program: one event loop owns every connection and all state, so nothing in the simulator takes a lock. */
public final class GatewaySimulator implements AutoCloseable {
    private static final String USAGE = "Usage: gateway-simulator --port N [--bind ADDRESS] [--data DIR]"
            + " [--webhook-url URL --webhook-secret SECRET] [--allow-webhook-host NAME]";
    private static final Set<String> OPTIONS =
            Set.of("--port", "--bind", "--data", "--webhook-url", "--webhook-secret", "--allow-webhook-host");
    private static final int MAX_BODY_BYTES = 1 << 20;
    private static final int ACCEPT_BACKLOG = 8192;

    private final Journal journal;
    private final Webhooks webhooks;
    private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final Channel listener;

    GatewaySimulator(InetSocketAddress address, @Nullable Path data, Webhooks webhooks) throws IOException {
        this.webhooks = webhooks;
        journal = new Journal(data);
        var timer = new Timer(loop);
        var limits = new Limits();
        var accounts = new Accounts(journal, limits, timer, webhooks);
        var faults = new Faults();
        var requestLog = new RequestLog();
        var stripe = new StripeApi(accounts, faults, limits, requestLog, timer);
        var control = new ControlApi(accounts, faults, limits, requestLog, webhooks);
        var challenges = new ChallengePage(accounts);
        loop.execute(accounts::resume);
        listener = new ServerBootstrap()
                .group(loop)
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_BACKLOG, ACCEPT_BACKLOG)
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        channel.pipeline()
                                .addLast(
                                        new HttpServerCodec(),
                                        new HttpServerKeepAliveHandler(),
                                        new HttpObjectAggregator(MAX_BODY_BYTES),
                                        new Connection(channel, stripe, control, challenges));
                    }
                })
                .bind(address)
                .syncUninterruptibly()
                .channel();
    }

    /** One on loopback with its ledger in memory, for a test that runs it in its own JVM. */
    public static GatewaySimulator start(int port) throws IOException {
        var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
        return new GatewaySimulator(address, null, new Webhooks(null));
    }

    public static void main(String[] args) {
        try {
            var options = options(args);
            var data = options.get("--data");
            var address = new InetSocketAddress(
                    options.getOrDefault("--bind", "127.0.0.1"),
                    Integer.parseInt(requireNonNull(options.get("--port"), USAGE)));
            var webhooks = new Webhooks(options.get("--allow-webhook-host"));
            webhooks.sendTo(new Webhooks.Endpoint(options.get("--webhook-url"), options.get("--webhook-secret"), 1));
            var simulator = new GatewaySimulator(address, data == null ? null : Path.of(data), webhooks);
            System.out.println("INFO simulator: listening on " + simulator.url());
        } catch (IOException | RuntimeException e) {
            System.err.println("ERROR simulator: cannot start: " + e.getMessage());
            System.exit(1);
        }
    }

    private static Map<String, String> options(String[] args) {
        var options = new HashMap<String, String>();
        for (int i = 0; i < args.length; i += 2) {
            if (!OPTIONS.contains(args[i]) || i + 1 == args.length) {
                throw new IllegalArgumentException(USAGE);
            }
            options.put(args[i], args[i + 1]);
        }
        return options;
    }

    String url() {
        return "http://" + NetUtil.toSocketAddressString((InetSocketAddress) listener.localAddress());
    }

    @Override
    public void close() throws IOException {
        loop.shutdownGracefully(0, 5, TimeUnit.SECONDS).syncUninterruptibly();
        webhooks.close();
        journal.close();
    }
}
