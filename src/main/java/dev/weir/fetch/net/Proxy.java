package dev.weir.fetch.net;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.proxy.ProxyHandler;
import io.netty.handler.proxy.Socks5ProxyHandler;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * One proxy. The user name is empty where there are no credentials.
 *
 * @param setting the option or the variable that names it, for messages
 */
public record Proxy(
    Kind kind, String host, int port, String user, String password, String setting) {
  /** A proxy that has not taken a connection after this long counts as down. */
  public static final int PROBE_MILLIS = 5000;

  private static final Pattern SPELLING = Pattern.compile("(?:(\\w+)://)?(.*?(:\\d+)?)/?");

  /** The schemes, as curl names them. */
  public enum Kind {
    HTTP,
    HTTPS,
    /** Weir resolves names. */
    SOCKS5,
    /** The proxy resolves names. */
    SOCKS5H
  }

  /** Reads {@code [scheme://][user:password@]host[:port]}. Messages never quote the text. */
  public static @Nullable Proxy parse(@Nullable String text, String setting) {
    if (text == null || text.isBlank()) {
      return null;
    }
    Matcher parts = SPELLING.matcher(text.strip());
    HttpUrl url = parts.matches() ? HttpUrl.parse("http://" + parts.group(2)) : null;
    if (url == null
        || !url.encodedPath().equals("/")
        || url.query() != null
        || url.fragment() != null) {
      throw new IllegalArgumentException(
          setting
              + ": write [scheme://][user:password@]host[:port], and percent-encode any / ? or # in the password");
    }
    Kind kind;
    try {
      kind =
          Kind.valueOf(Objects.requireNonNullElse(parts.group(1), "http").toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          setting + ": the scheme must be http, https, socks5 or socks5h", e);
    }
    int port = parts.group(3) != null ? url.port() : kind == Kind.HTTPS ? 443 : 1080;
    return new Proxy(kind, url.host(), port, url.username(), url.password(), setting);
  }

  /** Whether the request itself goes to the proxy, rather than through a tunnel. */
  public boolean forwards(HttpUrl url) {
    return speaksHttp() && !url.isHttps();
  }

  private boolean speaksHttp() {
    return kind == Kind.HTTP || kind == Kind.HTTPS;
  }

  /** The value of Proxy-Authorization, or null. */
  public @Nullable String authorization() {
    return user.isEmpty() ? null : Request.basic(user + ":" + password);
  }

  /** A handler that opens a tunnel through this proxy, which is at the given address. */
  public ProxyHandler tunnel(InetSocketAddress address) {
    ProxyHandler handler;
    if (speaksHttp()) {
      HttpHeaders headers = new DefaultHttpHeaders();
      if (!user.isEmpty()) {
        headers.set("Proxy-Authorization", authorization());
      }
      handler = new HttpProxyHandler(address, headers);
    } else {
      handler = new Socks5ProxyHandler(address, user, password);
    }
    handler.setConnectTimeoutMillis(0); // The request's deadline covers it.
    return handler;
  }

  /** Connects and hangs up. Throws an {@link IllegalArgumentException} if no address takes it. */
  public void probe() {
    String fault = "it has no address";
    try {
      for (InetAddress address : InetAddress.getAllByName(host)) {
        try (Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
          socket.connect(new InetSocketAddress(address, port), PROBE_MILLIS);
          return;
        } catch (IOException e) {
          fault = FetchFailures.words(e);
        }
      }
    } catch (UnknownHostException e) {
      fault = "its name cannot be resolved";
    }
    throw new IllegalArgumentException(unreachable(fault).message());
  }

  /** No page can be loaded without the proxy, so its absence is no page's fault. */
  public FetchFailure unreachable(String why) {
    return FetchFailures.own(
            Reason.CONNECT,
            "cannot connect to "
                + this
                + ": "
                + why
                + "; check "
                + setting
                + ", and that the proxy is running")
        .ofProxy();
  }

  /** The same proxy may stand in several places of the settings. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Proxy proxy
        && kind == proxy.kind
        && host.equals(proxy.host)
        && port == proxy.port
        && user.equals(proxy.user)
        && password.equals(proxy.password);
  }

  @Override
  public int hashCode() {
    return Objects.hash(host, port, user);
  }

  /** Leaves out the credentials. */
  @Override
  public String toString() {
    return "the proxy " + NetUtil.toSocketAddressString(host, port);
  }
}
