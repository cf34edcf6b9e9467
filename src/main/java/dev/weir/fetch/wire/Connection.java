package dev.weir.fetch.wire;

import io.netty.handler.codec.http.HttpObject;

/** One socket to one host name, which the {@link ConnectionPool} keeps. Owned by its event loop. */
public interface Connection {
  int MAX_HEADERS = 64 * 1024;

  ConnectionPool.Key key();

  /** Whether a proxy reads the requests and passes them on, with no tunnel. */
  boolean forwards();

  /** Whether it can take a request now. */
  boolean hasRoom();

  /** Sends a request. The listener gets the parts of its response, never within this call. */
  Transfer send(Listener listener, RequestMessage request);

  void close();

  /** Takes the response to one request. */
  interface Listener {
    /** Its head, then each piece of its body, and then a last content. It must not throw. */
    void received(HttpObject part);

    /** Nothing more will come. It must not throw. */
    void broken(Throwable error);
  }

  /** One request's use of a connection: all of an HTTP/1.1 one, or a stream of an HTTP/2 one. */
  interface Transfer {
    /** Whether it got nothing on a connection that was used before, which may have been closed. */
    boolean wasStale();

    /** Whether the server has agreed to HTTP/2, and then sent no frame of it. */
    default boolean isMute() {
      return false;
    }

    /** Holds the server back, or lets it go on. */
    void setReading(boolean reading);

    /** Ends it. Unless the response was {@code whole}, the server is told to stop. */
    void end(boolean whole);
  }
}
