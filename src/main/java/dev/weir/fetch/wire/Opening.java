package dev.weir.fetch.wire;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.SslHandler;
import java.util.List;
import java.util.Map;

/**
 * Ends the pipeline of a socket that is being opened. An HTTP/2 server may speak first, so this
 * keeps what arrives, and hands it to the connection that takes its place.
 */
@SuppressWarnings("FutureReturnValueIgnored") // The dialer's futures fail when the socket closes.
public final class Opening extends ByteToMessageDecoder {
  public static final String NAME = "opening";

  /** Adds a protocol on top of those that the socket already speaks. */
  public static void stack(Channel channel, ChannelHandler protocol) {
    channel.pipeline().addBefore(NAME, null, protocol);
  }

  /** For a socket whose topmost protocol is TLS with the server. */
  public static boolean hasChosenHttp2(Channel channel) {
    SslHandler top = null;
    for (Map.Entry<String, ChannelHandler> entry : channel.pipeline()) {
      top = entry.getValue() instanceof SslHandler tls ? tls : top;
    }
    return top != null && ApplicationProtocolNames.HTTP_2.equals(top.applicationProtocol());
  }

  public static void end(Channel channel) {
    channel.pipeline().remove(NAME);
  }

  @Override
  protected void decode(ChannelHandlerContext context, ByteBuf early, List<Object> out) {
    if (early.readableBytes() > Connection.MAX_HEADERS) {
      context.close();
    }
  }

  @Override
  public void exceptionCaught(ChannelHandlerContext context, Throwable error) {
    context.close();
  }
}
