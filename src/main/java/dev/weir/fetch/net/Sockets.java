package dev.weir.fetch.net;

import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.DatagramChannel;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;

/** Netty's native epoll where the platform has it, else the JDK's selectors. */
public final class Sockets {
  private static final boolean NATIVE = Epoll.isAvailable();

  private Sockets() {}

  public static EventLoopGroup loops(int count) {
    return new MultiThreadIoEventLoopGroup(
        count,
        new DefaultThreadFactory("weir-fetch", true),
        NATIVE ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
  }

  public static SocketChannel socket() {
    return NATIVE ? new EpollSocketChannel() : new NioSocketChannel();
  }

  static DatagramChannel datagram() {
    return NATIVE ? new EpollDatagramChannel() : new NioDatagramChannel();
  }
}
