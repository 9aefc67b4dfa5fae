package dev.payonce.simulator;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOption;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.function.IntFunction;
import tools.jackson.databind.JsonNode;

/** One client's socket: it routes requests, and sends whole, partial or streamed answers. */
// A write fails only when the client has left, which a gateway does not act on.
@SuppressWarnings("FutureReturnValueIgnored")
final class Connection extends SimpleChannelInboundHandler<FullHttpRequest> {
    private static final System.Logger LOG = System.getLogger("simulator");

    /** Where a browser reaches the simulator. */
    final String origin;

    private final Channel channel;
    private final StripeApi stripe;
    private final ControlApi control;
    private final ChallengePage challenges;

    Connection(Channel channel, StripeApi stripe, ControlApi control, ChallengePage challenges) {
        this.origin = origin((InetSocketAddress) channel.parent().localAddress());
        this.channel = channel;
        this.stripe = stripe;
        this.control = control;
        this.challenges = challenges;
    }

    /** A simulator that listens on every address is in a container, whose port is published on loopback. */
    private static String origin(InetSocketAddress listening) {
        var host =
                listening.getAddress().isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : listening.getAddress();
        return "http://" + NetUtil.toSocketAddressString(NetUtil.toAddressString(host), listening.getPort());
    }

    @Override
    protected void channelRead0(ChannelHandlerContext context, FullHttpRequest request) {
        if (request.decoderResult().isFailure()) {
            var response = json(400, StripeJson.error(ApiError.invalid("The request is not valid HTTP.")));
            HttpUtil.setKeepAlive(response, false);
            send(response);
        } else if (request.uri().startsWith(ControlApi.PREFIX)) {
            control.handle(request, this);
        } else if (request.uri().startsWith(ChallengePage.PREFIX)) {
            send(challenges.answer(request));
        } else {
            stripe.handle(request, this);
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (!(cause instanceof IOException)) {
            LOG.log(System.Logger.Level.ERROR, "A request failed", cause);
        }
        close();
    }

    static FullHttpResponse json(int status, JsonNode body) {
        return response(status, "application/json", Json.bytes(body));
    }

    static FullHttpResponse response(int status, String type, byte[] body) {
        var response = new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), Unpooled.wrappedBuffer(body));
        response.headers().set(HttpHeaderNames.CONTENT_TYPE, type).setInt(HttpHeaderNames.CONTENT_LENGTH, body.length);
        return response;
    }

    void send(FullHttpResponse response) {
        channel.writeAndFlush(response);
    }

    /** Announces the whole body and sends half of it. */
    void sendHalf(FullHttpResponse response) {
        channel.write(new DefaultHttpResponse(response.protocolVersion(), response.status(), response.headers()));
        var body = response.content();
        channel.writeAndFlush(new DefaultHttpContent(body.slice(0, body.readableBytes() / 2)));
    }

    /** Sends chunks 0 to {@code count - 1}, building each only when the previous one is sent, so that memory stays flat. */
    void stream(String type, int count, IntFunction<byte[]> chunks) {
        var head = new DefaultHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.OK);
        head.headers().set(HttpHeaderNames.CONTENT_TYPE, type);
        HttpUtil.setTransferEncodingChunked(head, true);
        channel.write(head);
        streamFrom(0, count, chunks);
    }

    private void streamFrom(int next, int count, IntFunction<byte[]> chunks) {
        if (next == count) {
            channel.writeAndFlush(LastHttpContent.EMPTY_LAST_CONTENT);
            return;
        }
        channel.writeAndFlush(new DefaultHttpContent(Unpooled.wrappedBuffer(chunks.apply(next))))
                .addListener(sent -> {
                    if (sent.isSuccess()) {
                        channel.eventLoop().execute(() -> streamFrom(next + 1, count, chunks));
                    }
                });
    }

    boolean open() {
        return channel.isActive();
    }

    void whenClosed(Runnable step) {
        channel.closeFuture().addListener(_ -> step.run());
    }

    void reset() {
        if (open()) {
            channel.config().setOption(ChannelOption.SO_LINGER, 0);
            close();
        }
    }

    void close() {
        channel.close();
    }
}
