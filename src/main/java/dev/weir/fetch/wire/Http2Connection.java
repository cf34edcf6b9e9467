package dev.weir.fetch.wire;

import dev.weir.fetch.body.BodyBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultHttpContent;
import io.netty.handler.codec.http.DefaultHttpHeadersFactory;
import io.netty.handler.codec.http.DefaultHttpResponse;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http2.AbstractHttp2ConnectionHandlerBuilder;
import io.netty.handler.codec.http2.DefaultHttp2Connection;
import io.netty.handler.codec.http2.DefaultHttp2LocalFlowController;
import io.netty.handler.codec.http2.Http2CodecUtil;
import io.netty.handler.codec.http2.Http2ConnectionAdapter;
import io.netty.handler.codec.http2.Http2ConnectionDecoder;
import io.netty.handler.codec.http2.Http2ConnectionEncoder;
import io.netty.handler.codec.http2.Http2ConnectionHandler;
import io.netty.handler.codec.http2.Http2Error;
import io.netty.handler.codec.http2.Http2Exception;
import io.netty.handler.codec.http2.Http2FrameAdapter;
import io.netty.handler.codec.http2.Http2Headers;
import io.netty.handler.codec.http2.Http2Settings;
import io.netty.handler.codec.http2.Http2Stream;
import io.netty.util.collection.IntObjectHashMap;
import io.netty.util.collection.IntObjectMap;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP/2 connection, which carries several exchanges at once. It gives each the same parts as
 * {@link Http1Connection} does. Owned by its event loop.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A write that fails closes its stream or the socket.
public final class Http2Connection implements Connection {
  /**
   * What a stream that is held back may still receive. With that, its body still fits in memory.
   */
  private static final int STREAM_WINDOW = BodyBuffer.LARGE - 64 * 1024;

  /** It is refilled at once, so that a stream that is held back holds up no other. */
  private static final int CONNECTION_WINDOW = 16 << 20;

  private static final int LAST_STREAM = 1 << 30;

  private final ConnectionPool pool;
  private final ConnectionPool.Key key;
  private final Codec codec;
  private final ChannelHandlerContext context;
  private final IntObjectMap<Stream> streams = new IntObjectHashMap<>();

  /** Counts what has arrived, to tell a slow server from a dead connection. */
  private long frames;

  /** It has carried a response. */
  private boolean proven;

  /** It takes no further request, and closes after its last. */
  private boolean retired;

  private @Nullable Throwable fault;
  private int lastProcessed = Integer.MAX_VALUE;
  private long goAwayCode = Http2Error.NO_ERROR.code();

  public Http2Connection(ConnectionPool pool, ConnectionPool.Key key, Channel channel) {
    this.pool = pool;
    this.key = key;
    codec = new Builder().create();
    context = channel.pipeline().addLast(codec).context(codec);
    try {
      codec
          .decoder()
          .flowController()
          .incrementWindowSize(
              codec.connection().connectionStream(),
              CONNECTION_WINDOW - Http2CodecUtil.DEFAULT_WINDOW_SIZE);
    } catch (Http2Exception e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public ConnectionPool.Key key() {
    return key;
  }

  @Override
  public boolean forwards() {
    return false;
  }

  @Override
  public boolean hasRoom() {
    return !retired && codec.connection().local().canOpenStream();
  }

  @Override
  public Transfer send(Listener listener, RequestMessage request) {
    int id = codec.connection().local().incrementAndGetNextStreamId();
    Stream stream = new Stream(id, listener, request.method());
    streams.put(id, stream);
    retired |= id > LAST_STREAM;
    pool.offer(this, false);
    byte[] body = request.body();
    codec
        .encoder()
        .writeHeaders(context, id, request.toHttp2(), 0, body.length == 0, context.newPromise())
        .addListener(
            written -> {
              if (!written.isSuccess()) {
                context.executor().execute(() -> stream.fail(ending(stream)));
              }
            });
    if (body.length > 0) {
      codec
          .encoder()
          .writeData(context, id, Unpooled.wrappedBuffer(body), 0, true, context.newPromise());
    }
    // Requests that start in the same turn of the loop then share one packet.
    context.executor().execute(context.channel()::flush);
    return stream;
  }

  @Override
  public void close() {
    retired = true;
    pool.remove(this);
    context.channel().close();
  }

  private void retire() {
    retired = true;
    pool.remove(this);
    if (streams.isEmpty()) {
      close();
    }
  }

  /** Why a stream has closed that was not reset. */
  private Throwable ending(Stream stream) {
    if (stream.id > lastProcessed || goAwayCode != Http2Error.NO_ERROR.code()) {
      return Http2Failure.reset(goAwayCode, stream.id > lastProcessed, stream.answered);
    } else if (fault != null && (proven || !(fault instanceof IOException))) {
      return fault;
    }
    return proven ? new ClosedChannelException() : Http2Failure.silence();
  }

  private final class Stream implements Transfer {
    private final int id;
    private final Listener listener;
    private final String method;
    private final long framesAtStart = frames;
    private final boolean reuses = proven;
    private boolean answered;
    private boolean reading = true;

    /** Bytes that have arrived, and for which the server has not been given room again. */
    private int held;

    /** The bytes that its Content-Length has yet to be met by; null if it has none. */
    private @Nullable Long owed;

    Stream(int id, Listener listener, String method) {
      this.id = id;
      this.listener = listener;
      this.method = method;
    }

    void headers(Http2Headers fields, boolean last) {
      if (!answered) {
        HttpResponse response = toResponse(fields);
        if (response == null) {
          fail(Http2Failure.violation());
          return;
        }
        answered = response.status().code() >= 200;
        proven = true;
        long length = new Framing(method, response).length();
        owed = length < 0 ? null : length;
        listener.received(response);
      }
      if (last) {
        finish();
      }
    }

    /** Returns the number of bytes for which the server may have room again at once. */
    int data(ByteBuf bytes, int padding, boolean last) {
      int size = bytes.readableBytes();
      if (!answered) {
        fail(Http2Failure.violation());
        return size + padding;
      }
      owed = owed == null ? null : owed - size;
      listener.received(new DefaultHttpContent(bytes));
      if (last) {
        finish();
      } else if (!reading && isOpen()) {
        held += size + padding;
        return 0;
      }
      return size + padding;
    }

    /** Netty takes a response with a length and no byte at all for that of a HEAD. */
    private void finish() {
      if (!answered || (owed != null && owed > 0)) {
        fail(Http2Failure.violation());
      } else if (isOpen()) {
        listener.received(LastHttpContent.EMPTY_LAST_CONTENT);
      }
    }

    void fail(Throwable cause) {
      if (isOpen()) {
        listener.broken(cause);
      }
    }

    private boolean isOpen() {
      return streams.containsKey(id);
    }

    @Override
    public boolean wasStale() {
      return reuses && !answered;
    }

    @Override
    public boolean isMute() {
      return frames == 0;
    }

    @Override
    public void setReading(boolean now) {
      reading = now;
      if (now && held > 0) {
        try {
          codec.decoder().flowController().consumeBytes(codec.connection().stream(id), held);
          held = 0;
          context.channel().flush();
        } catch (Http2Exception e) {
          codec.onError(context, true, e);
        }
      }
    }

    @Override
    public void end(boolean whole) {
      if (streams.remove(id) == null) {
        return;
      }
      // This may be within the frame that closes the stream, so the codec must finish that first.
      context.executor().execute(this::resetIfOpen);
      if (retired || frames == framesAtStart) {
        retire(); // Nothing at all has come since the request, so the connection may be dead.
      } else if (streams.isEmpty()) {
        pool.offer(Http2Connection.this, true);
      }
    }

    private void resetIfOpen() {
      if (codec.connection().stream(id) != null && context.channel().isActive()) {
        codec.resetStream(context, id, Http2Error.CANCEL.code(), context.newPromise());
        context.channel().flush();
      }
    }
  }

  /** Null if the fields are not those of a response. */
  private static @Nullable HttpResponse toResponse(Http2Headers fields) {
    String status = String.valueOf(fields.status());
    if (status.length() != 3
        || !status.chars().allMatch(c -> c >= '0' && c <= '9')
        || status.charAt(0) == '0') {
      return null;
    }
    HttpResponse response =
        new DefaultHttpResponse(
            Framing.HTTP_2,
            HttpResponseStatus.valueOf(Integer.parseInt(status)),
            DefaultHttpHeadersFactory.headersFactory().withValidation(false));
    for (Map.Entry<CharSequence, CharSequence> field : fields) {
      String value = field.getValue().toString();
      if (value.indexOf('\n') >= 0 || value.indexOf('\r') >= 0) {
        return null;
      } else if (field.getKey().charAt(0) != ':') {
        response.headers().add(field.getKey().toString(), value.strip());
      }
    }
    return response;
  }

  private final class Frames extends Http2FrameAdapter {
    private @Nullable Stream heard(int id) {
      frames++;
      return streams.get(id);
    }

    @Override
    public void onSettingsRead(ChannelHandlerContext unused, Http2Settings settings) {
      frames++;
    }

    @Override
    public void onHeadersRead(
        ChannelHandlerContext unused,
        int id,
        Http2Headers fields,
        int parent,
        short weight,
        boolean exclusive,
        int padding,
        boolean last) {
      Stream stream = heard(id);
      if (stream != null) {
        stream.headers(fields, last);
      }
    }

    @Override
    public int onDataRead(
        ChannelHandlerContext unused, int id, ByteBuf bytes, int padding, boolean last) {
      Stream stream = heard(id);
      return stream == null ? bytes.readableBytes() + padding : stream.data(bytes, padding, last);
    }

    @Override
    public void onRstStreamRead(ChannelHandlerContext unused, int id, long code) {
      Stream stream = heard(id);
      if (stream != null) {
        if (code == Http2Error.REFUSED_STREAM.code()) {
          retire();
        }
        stream.fail(Http2Failure.reset(code, false, stream.answered));
      }
    }

    @Override
    public void onGoAwayRead(ChannelHandlerContext unused, int lastId, long code, ByteBuf text) {
      frames++;
      lastProcessed = lastId;
      goAwayCode = code;
      retire();
    }
  }

  private final class Codec extends Http2ConnectionHandler {
    Codec(Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
      super(decoder, encoder, settings);
    }

    @Override
    protected void onStreamError(
        ChannelHandlerContext at,
        boolean outbound,
        Throwable cause,
        Http2Exception.StreamException error) {
      if (error.error() == Http2Error.STREAM_CLOSED
          && connection().stream(error.streamId()) == null) {
        return; // Frames that were on their way when Weir reset the stream need no further reset.
      }
      Stream stream = streams.get(error.streamId());
      if (stream != null && !outbound) {
        stream.fail(Http2Failure.violation());
      }
      super.onStreamError(at, outbound, cause, error);
    }

    @Override
    protected void onConnectionError(
        ChannelHandlerContext at,
        boolean outbound,
        Throwable cause,
        @Nullable Http2Exception error) {
      broke(error == null ? cause : Http2Failure.violation());
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext at, Throwable cause) {
      broke(
          Http2CodecUtil.getEmbeddedHttp2Exception(cause) == null
              ? cause
              : Http2Failure.violation());
    }

    @Override
    public void channelInactive(ChannelHandlerContext at) throws Exception {
      retired = true;
      pool.remove(Http2Connection.this);
      super.channelInactive(at);
      List.copyOf(streams.values()).forEach(stream -> stream.fail(ending(stream)));
    }

    private void broke(Throwable cause) {
      fault = fault == null ? cause : fault;
      retired = true;
      pool.remove(Http2Connection.this);
      context.close();
    }
  }

  private final class Builder extends AbstractHttp2ConnectionHandlerBuilder<Codec, Builder> {
    Codec create() {
      DefaultHttp2Connection state = new DefaultHttp2Connection(false);
      state
          .local()
          .flowController(
              new DefaultHttp2LocalFlowController(
                  state, DefaultHttp2LocalFlowController.DEFAULT_WINDOW_UPDATE_RATIO, true));
      state.addListener(
          new Http2ConnectionAdapter() {
            @Override
            public void onStreamClosed(Http2Stream closed) {
              Stream stream = streams.get(closed.id());
              if (stream != null) {
                context.executor().execute(() -> stream.fail(ending(stream)));
              }
            }
          });
      return connection(state)
          .initialSettings(
              new Http2Settings()
                  .pushEnabled(false)
                  .initialWindowSize(STREAM_WINDOW)
                  .maxHeaderListSize(MAX_HEADERS))
          .frameListener(new Frames())
          .gracefulShutdownTimeoutMillis(0)
          .build();
    }

    @Override
    protected Codec build(
        Http2ConnectionDecoder decoder, Http2ConnectionEncoder encoder, Http2Settings settings) {
      return new Codec(decoder, encoder, settings);
    }
  }
}
