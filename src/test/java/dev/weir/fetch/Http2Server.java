package dev.weir.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.DefaultHttp2DataFrame;
import io.netty.handler.codec.http2.DefaultHttp2Headers;
import io.netty.handler.codec.http2.DefaultHttp2HeadersFrame;
import io.netty.handler.codec.http2.DefaultHttp2ResetFrame;
import io.netty.handler.codec.http2.Http2DataFrame;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2FrameCodec;
import io.netty.handler.codec.http2.Http2FrameCodecBuilder;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2HeadersFrame;
import io.netty.handler.codec.http2.Http2MultiplexHandler;
import io.netty.handler.codec.http2.Http2ResetFrame;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2StreamChannel;
import io.netty.handler.codec.http2.Http2StreamFrame;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNegotiationHandler;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import okhttp3.tls.HeldCertificate;

/**
 * A loopback server for {@code *.test} whose HTTP/2 frames a test writes. Over HTTP/1.1 it answers
 * "old", with {@link #http1Status}.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The client sees what has failed.
final class Http2Server implements AutoCloseable {
  /** Answers one request, on the server's event loop. */
  interface Script {
    void answer(Stream stream) throws Exception;
  }

  /** A request that has arrived whole, and the means to answer it. */
  record Stream(
      Http2Headers headers,
      StringBuilder body,
      Http2StreamChannel channel,
      CompletableFuture<Long> reset) {
    Stream head(int status, String... fields) {
      Http2Headers head = new DefaultHttp2Headers(false).status("" + status);
      for (int i = 0; i < fields.length; i += 2) {
        head.add(fields[i], fields[i + 1]);
      }
      channel.writeAndFlush(new DefaultHttp2HeadersFrame(head), channel.voidPromise());
      return this;
    }

    ChannelFuture data(byte[] bytes, boolean last) {
      return channel.writeAndFlush(new DefaultHttp2DataFrame(Unpooled.wrappedBuffer(bytes), last));
    }

    void end(String text) {
      data(text.getBytes(UTF_8), true);
    }

    void reset(Http2Error error) {
      channel.writeAndFlush(new DefaultHttp2ResetFrame(error));
    }

    /** Writes bytes to the connection as they are. */
    void raw(String hex) {

      channel
          .parent()
          .pipeline()
          .context(Http2FrameCodec.class)
          .writeAndFlush(Unpooled.wrappedBuffer(HexFormat.of().parseHex(hex)));
    }

    /** Says that this stream and all later ones were not looked at. */
    void goAway() {
      raw(
          "000008"
              + "0700"
              + "00000000"
              + "%08x".formatted(Math.max(0, channel.stream().id() - 2))
              + "00000000");
    }
  }

  final List<Stream> streams = new CopyOnWriteArrayList<>();
  final AtomicInteger connections = new AtomicInteger();
  final AtomicInteger http1Requests = new AtomicInteger();
  volatile int http1Status = 200;

  /** It hangs up on HTTP/1.1. */
  volatile boolean onlyHttp2;

  volatile int mostStreams = 100;

  /** It agrees to HTTP/2, and then says nothing. */
  volatile boolean mute;

  private final EventLoopGroup loop = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
  private final Script script;
  private final int port;

  Http2Server(Script script) throws IOException {
    this.script = script;
    HeldCertificate held =
        Authority.certificate("a.test").addSubjectAlternativeName("b.test").build();
    SslContext tls =
        SslContextBuilder.forServer(held.keyPair().getPrivate(), held.certificate())
            .applicationProtocolConfig(
                new ApplicationProtocolConfig(
                    ApplicationProtocolConfig.Protocol.ALPN,
                    ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
                    ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
                    "h2",
                    "http/1.1"))
            .build();
    Channel listener =
        new ServerBootstrap()
            .group(loop)
            .channel(NioServerSocketChannel.class)
            .childHandler(
                onOpen(
                    channel -> {
                      connections.incrementAndGet();
                      channel
                          .pipeline()
                          .addLast(tls.newHandler(channel.alloc()), new Negotiation());
                    }))
            .bind("127.0.0.1", 0)
            .syncUninterruptibly()
            .channel();
    port = ((InetSocketAddress) listener.localAddress()).getPort();
  }

  String url(String path) {
    return "https://a.test:" + port + path;
  }

  private static ChannelHandler onOpen(Consumer<Channel> setUp) {
    return new ChannelInitializer<>() {
      @Override
      protected void initChannel(Channel channel) {
        setUp.accept(channel);
      }
    };
  }

  private final class Negotiation extends ApplicationProtocolNegotiationHandler {
    Negotiation() {
      super("http/1.1");
    }

    @Override
    protected void configurePipeline(ChannelHandlerContext context, String protocol) {
      if (onlyHttp2 && !protocol.equals("h2")) {
        context.close();
      } else if (!protocol.equals("h2")) {
        context.pipeline().addLast(new HttpServerCodec(), new Http1Answers());
      } else if (!mute) {
        context
            .pipeline()
            .addLast(
                Http2FrameCodecBuilder.forServer()
                    .initialSettings(new Http2Settings().maxConcurrentStreams(mostStreams))
                    .build(),
                new Http2MultiplexHandler(
                    onOpen(stream -> stream.pipeline().addLast(new Http2Answers()))));
      }
    }
  }

  private final class Http1Answers extends SimpleChannelInboundHandler<LastHttpContent> {
    @Override
    protected void channelRead0(ChannelHandlerContext context, LastHttpContent last) {
      http1Requests.incrementAndGet();
      FullHttpResponse response =
          new DefaultFullHttpResponse(
              HttpVersion.HTTP_1_1,
              HttpResponseStatus.valueOf(http1Status),
              Unpooled.copiedBuffer("old", UTF_8));
      HttpUtil.setContentLength(response, 3);
      context.writeAndFlush(response, context.voidPromise());
    }
  }

  private final class Http2Answers extends SimpleChannelInboundHandler<Http2StreamFrame> {
    private Stream stream;

    @Override
    protected void channelRead0(ChannelHandlerContext context, Http2StreamFrame frame)
        throws Exception {
      boolean last = false;
      if (frame instanceof Http2HeadersFrame head) {
        stream =
            new Stream(
                head.headers(),
                new StringBuilder(),
                (Http2StreamChannel) context.channel(),
                new CompletableFuture<>());
        last = head.isEndStream();
      } else if (frame instanceof Http2DataFrame data) {
        stream.body().append(data.content().toString(UTF_8));
        last = data.isEndStream();
      }
      if (last) {
        streams.add(stream);
        script.answer(stream);
      }
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      if (event instanceof Http2ResetFrame reset) {
        stream.reset().complete(reset.errorCode());
      }
    }
  }

  @Override
  public void close() {
    loop.shutdownGracefully(0, 0, TimeUnit.SECONDS);
  }
}
