package dev.weir.fetch.http;

import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.PrematureChannelClosureException;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.Locale;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * One socket, at the end of its pipeline. It serves one exchange at a time, and closes at any byte
 * that nobody asked for, so that no request can get another's answer. Owned by its event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Closing and writing report through the pipeline.
final class Connection extends ChannelInboundHandlerAdapter {
  static final int MAX_HEADERS = 64 * 1024;

  private static final HttpDecoderConfig LENIENT =
      new HttpDecoderConfig()
          .setMaxInitialLineLength(MAX_HEADERS)
          .setMaxHeaderSize(MAX_HEADERS)
          .setMaxChunkSize(Integer.MAX_VALUE)
          .setHeadersFactory(DefaultHttpHeadersFactory.headersFactory().withValidation(false))
          .setTrailersFactory(DefaultHttpHeadersFactory.trailersFactory().withValidation(false))
          .setAllowDuplicateContentLengths(true)
          .setUseRfc9112TransferEncoding(false)
          .setStrictLineParsing(false);

  final ConnectionPool.Key key;
  final Channel channel;

  /** Whether a proxy reads the requests and passes them on, with no tunnel. */
  final boolean forwards;

  private final ConnectionPool pool;
  private final Decoder decoder = new Decoder();
  private @Nullable Exchange exchange;
  private boolean headOnly;
  private boolean answered;
  private int requests;

  Connection(ConnectionPool pool, ConnectionPool.Key key, Channel channel, boolean forwards) {
    this.pool = pool;
    this.key = key;
    this.channel = channel;
    this.forwards = forwards;
    channel.pipeline().addLast("connection", this);
  }

  /** Adds a protocol on top of those that the socket already speaks. */
  void stack(ChannelHandler protocol) {
    channel.pipeline().addBefore("connection", null, protocol);
  }

  void send(Exchange sender, byte[] request, boolean head) {
    if (requests++ == 0) {
      stack(decoder);
    }
    exchange = sender;
    headOnly = head;
    answered = false;
    channel.writeAndFlush(Unpooled.wrappedBuffer(request), channel.voidPromise());
  }

  /** Whether it came from the pool and sent nothing since, so the server had already closed it. */
  boolean wasStale() {
    return requests > 1 && !answered;
  }

  void setReading(boolean reading) {
    channel.config().setAutoRead(reading);
  }

  /** Returns to the pool after a whole response. */
  void release() {
    exchange = null;
    if (channel.isActive() && !decoder.hasLeftovers()) {
      setReading(true);
      pool.offer(this);
    } else {
      close();
    }
  }

  void close() {
    exchange = null;
    pool.remove(this);
    channel.close();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    try {
      if (exchange != null && message instanceof HttpObject part) {
        exchange.received(part);
      } else {
        close();
      }
    } finally {
      ReferenceCountUtil.release(message);
    }
  }

  @Override
  public void channelInactive(ChannelHandlerContext context) {
    exceptionCaught(context, new ClosedChannelException());
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    if (exchange != null) {
      exchange.broken(error);
    }
    close();
  }

  /** A response that broke off, or is not HTTP. The framing is null before its headers end. */
  static FetchFailure broken(Throwable error, @Nullable Framing framing, long received) {
    if (error instanceof TooLongFrameException) {
      return FetchFailures.permanent(
          Reason.BAD_RESPONSE,
          "the response's headers are larger than the limit of " + Units.showSize(MAX_HEADERS));
    }
    if (error instanceof Error) {
      return FetchFailures.unexpected(error);
    }
    String what;
    if (error.getCause() instanceof SSLException) {
      return FetchFailures.temporary(
          Reason.TLS, "the TLS connection broke: " + FetchFailures.rootMessage(error));
    } else if (!(error instanceof IOException
        || error instanceof PrematureChannelClosureException)) {
      // The decoder's own words quote the server's bytes, which could echo a secret.
      what =
          framing == null
              ? "the server's answer is not valid HTTP"
              : "the body is not framed as HTTP requires";
    } else if (framing == null) {
      what = "the connection ended before the server had answered";
    } else {
      what =
          "the connection ended after %s%s bytes of the body"
              .formatted(received, framing.length() < 0 ? "" : " of " + framing.length());
    }
    return FetchFailures.temporary(Reason.BAD_RESPONSE, what);
  }

  private final class Decoder extends HttpResponseDecoder {
    /** Set while a chunked body arrives. */
    private @Nullable ChunkedDecoder chunks;

    private List<String> codings = List.of();

    Decoder() {
      super(LENIENT);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object bytes) throws Exception {
      if (exchange == null) {
        ReferenceCountUtil.release(bytes);
        close();
      } else {
        answered = true;
        super.channelRead(context, bytes);
      }
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out)
        throws Exception {
      if (chunks == null) {
        super.decode(context, in, out);
        if (chunks != null) {
          // Netty has taken the response for one with no body, and has ended it.
          out.removeIf(LastHttpContent.class::isInstance);
          ((HttpMessage) out.get(out.size() - 1))
              .headers()
              .set(HttpHeaderNames.TRANSFER_ENCODING, codings);
        }
      } else if (chunks.decode(in, out)) {
        chunks = null;
        out.add(LastHttpContent.EMPTY_LAST_CONTENT);
      }
    }

    /** The one hook between the last header and Netty's choice of how the body is framed. */
    @Override
    protected boolean isContentAlwaysEmpty(HttpMessage message) {
      if (headOnly || super.isContentAlwaysEmpty(message)) {
        return true;
      }
      // A proxy may add "chunked" to a response that has it. Browsers undo the chunks once.
      codings = message.headers().getAll(HttpHeaderNames.TRANSFER_ENCODING);
      boolean chunked =
          !codings.isEmpty()
              && codings.get(codings.size() - 1).toLowerCase(Locale.ROOT).endsWith("chunked");
      chunks = chunked ? new ChunkedDecoder() : null;
      return chunks != null;
    }

    boolean hasLeftovers() {
      return actualReadableBytes() > 0;
    }
  }
}
