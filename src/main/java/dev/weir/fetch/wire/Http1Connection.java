package dev.weir.fetch.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMessage;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpResponseDecoder;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/1.1 connection, at the end of its pipeline. It serves one exchange at a time, and closes
 * at any byte that nobody asked for, so that no request can get another's answer. Owned by its
 * event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Closing and writing report through the pipeline.
public final class Http1Connection extends ChannelInboundHandlerAdapter
    implements Connection, Connection.Transfer {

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

  private final ConnectionPool.Key key;
  private final Channel channel;
  private final boolean forwards;
  private final ConnectionPool pool;
  private final Decoder decoder = new Decoder();
  private @Nullable Listener listener;
  private boolean headOnly;
  private boolean answered;
  private int requests;

  public Http1Connection(
      ConnectionPool pool, ConnectionPool.Key key, Channel channel, boolean forwards) {
    this.pool = pool;
    this.key = key;
    this.channel = channel;
    this.forwards = forwards;
    channel.pipeline().addLast(decoder, this);
  }

  @Override
  public ConnectionPool.Key key() {
    return key;
  }

  @Override
  public boolean forwards() {
    return forwards;
  }

  @Override
  public boolean hasRoom() {
    return listener == null;
  }

  @Override
  public Transfer send(Listener sender, RequestMessage request) {
    pool.remove(this);
    requests++;
    listener = sender;
    headOnly = request.method().equals("HEAD");
    answered = false;
    channel.writeAndFlush(Unpooled.wrappedBuffer(request.toHttp1()), channel.voidPromise());
    return this;
  }

  @Override
  public boolean wasStale() {
    return requests > 1 && !answered;
  }

  @Override
  public void setReading(boolean reading) {
    channel.config().setAutoRead(reading);
  }

  @Override
  public void end(boolean whole) {
    listener = null;
    if (whole && channel.isActive() && !decoder.hasLeftovers()) {
      setReading(true);
      pool.offer(this, true);
    } else {
      close();
    }
  }

  @Override
  public void close() {
    listener = null;
    pool.remove(this);
    channel.close();
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object message) {
    try {
      if (listener != null && message instanceof HttpObject part) {
        listener.received(part);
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
    if (listener != null) {
      listener.broken(error);
    }
    close();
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
      if (listener == null) {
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
