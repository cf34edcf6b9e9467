package dev.weir.fetch.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Reason;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import dev.weir.url.Percent;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.proxy.HttpProxyHandler;
import io.netty.handler.proxy.ProxyHandler;
import io.netty.handler.proxy.Socks4ProxyHandler;
import io.netty.handler.proxy.Socks5ProxyHandler;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Base64;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * One proxy. The user name and the password are the bytes to send, one in each character, and are
 * empty where there are none.
 *
 * @param setting the option or the variable that names it, for messages
 */
public record Proxy(
    Kind kind, String host, int port, String user, String password, String setting) {
  /** A proxy that has not taken a connection after this long counts as down. */
  public static final int PROBE_MILLIS = 5000;

  private static final int LONGEST_SOCKS_CREDENTIAL = 255;

  /** A path is ignored, unless an @ in it shows that it is the rest of a password. */
  private static final Pattern SPELLING =
      Pattern.compile(
          "(?:(?<scheme>\\w+)://?)?(?:(?<user>[^/?#:]*)(?::(?<password>[^/?#]*))?@)?"
              + "(?<server>[^/?#@]*?(?<port>:\\d+)?)(?:[/?#][^@]*)?");

  /** The schemes, as curl names them. */
  public enum Kind {
    HTTP,
    HTTPS,
    SOCKS4,
    SOCKS4A,
    SOCKS5,
    SOCKS5H;

    /** Whether the scheme leaves names to the proxy. */
    public boolean resolves() {
      return this != SOCKS4 && this != SOCKS5;
    }

    private static Kind of(@Nullable String scheme, String setting) {
      String name = Objects.requireNonNullElse(scheme, "http").toUpperCase(Locale.ROOT);
      try {
        return name.equals("SOCKS") ? SOCKS4 : valueOf(name);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            setting + ": the scheme must be http, https, socks4, socks4a, socks5 or socks5h", e);
      }
    }
  }

  /** Reads {@code [scheme://][user:password@]host[:port]}. Messages never quote the text. */
  public static @Nullable Proxy parse(@Nullable String text, String setting) {
    if (text == null || text.isBlank()) {
      return null;
    }
    Matcher parts = SPELLING.matcher(text.strip());
    HttpUrl url = parts.matches() ? HttpUrl.parse("http://" + parts.group("server")) : null;
    if (url == null || !url.encodedPath().equals("/")) {
      throw new IllegalArgumentException(
          setting
              + ": write [scheme://][user:password@]host[:port], and percent-encode any / ? or # in the password");
    }
    Kind kind = Kind.of(parts.group("scheme"), setting);
    int port = parts.group("port") != null ? url.port() : kind == Kind.HTTPS ? 443 : 1080;
    String user = bytes(parts.group("user"));
    String password = bytes(parts.group("password"));
    Proxy proxy = new Proxy(kind, url.host(), port, user, password, setting);
    if (!proxy.speaksHttp()
        && Math.max(user.length(), password.length()) > LONGEST_SOCKS_CREDENTIAL) {
      throw new IllegalArgumentException(
          "%s: SOCKS takes a user name and a password of up to %d bytes each"
              .formatted(setting, LONGEST_SOCKS_CREDENTIAL));
    }
    return proxy;
  }

  /** Text becomes UTF-8, and a percent escape its byte, whatever charset that belongs to. */
  private static String bytes(@Nullable String written) {
    String raw = new String(Objects.requireNonNullElse(written, "").getBytes(UTF_8), ISO_8859_1);
    return Percent.decode(raw, ISO_8859_1);
  }

  /** Whether the request itself may go to the proxy, rather than through a tunnel. */
  public boolean forwards(HttpUrl url) {
    return speaksHttp() && !url.isHttps();
  }

  /** Whether it can be asked for this address. SOCKS4 has room for four bytes. */
  public boolean takes(InetAddress address) {
    return !speaksSocks4() || address instanceof Inet4Address;
  }

  private boolean speaksSocks4() {
    return kind == Kind.SOCKS4 || kind == Kind.SOCKS4A;
  }

  private boolean speaksHttp() {
    return kind == Kind.HTTP || kind == Kind.HTTPS;
  }

  /** The value of Proxy-Authorization, or null. */
  public @Nullable String authorization() {
    return user.isEmpty() && password.isEmpty()
        ? null
        : "Basic "
            + Base64.getEncoder().encodeToString((user + ":" + password).getBytes(ISO_8859_1));
  }

  /** A handler that opens a tunnel through this proxy, which is at the given address. */
  public ProxyHandler tunnel(InetSocketAddress address) {
    ProxyHandler handler;
    if (speaksHttp()) {
      HttpHeaders headers = new DefaultHttpHeaders();
      String authorization = authorization();
      if (authorization != null) {
        headers.set("Proxy-Authorization", authorization);
      }
      handler = new HttpProxyHandler(address, headers);
    } else if (speaksSocks4()) {
      handler = new Socks4ProxyHandler(address, user);
    } else {
      handler = new Socks5ProxyHandler(address, user, password);
    }
    handler.setConnectTimeoutMillis(0); // The request's deadline covers it.
    return handler;
  }

  /** Connects and hangs up. Throws an {@link IllegalArgumentException} if no address takes it. */
  void probe() {
    String fault = "it has no address";
    try {
      for (InetAddress address : InetAddress.getAllByName(host)) {
        try (Socket socket = new Socket(java.net.Proxy.NO_PROXY)) {
          socket.connect(new InetSocketAddress(address, port), PROBE_MILLIS);
          return;
        } catch (IOException e) {
          fault = FetchFailures.rootMessage(e);
        }
      }
    } catch (UnknownHostException e) {
      fault = "its name cannot be resolved";
    }
    throw new IllegalArgumentException(unreachable(fault).message());
  }

  /** No page can be loaded without the proxy, so its absence is no page's fault. */
  public FetchFailure unreachable(String why) {
    return FetchFailures.local(
            Reason.CONNECT,
            "cannot connect to %s: %s; check %s, and that the proxy is running"
                .formatted(this, why, setting))
        .ofProxy();
  }

  /** The failure of a tunnel to the server that this proxy did not open. */
  public FetchFailure refused(String server, Throwable error) {
    // Netty puts the protocol, the kind of authentication and both addresses first.
    String answer = FetchFailures.rootMessage(error).replaceFirst("^.* => [^,]*, ", "");
    if (answer.matches("status: (40[17]|IDENTD_AUTH).*|authStatus.*|unexpected authMethod.*")) {
      return FetchFailures.permanent(
              Reason.CONNECT, this + " wants a valid user name and password; check " + setting)
          .ofProxy();
    }
    String message = this + " did not connect to " + server + " (" + answer + ")";
    return answer.matches("status: (40[0-5]|501|FORBIDDEN).*")
        ? FetchFailures.permanent(Reason.CONNECT, message).ofProxy()
        : FetchFailures.temporary(Reason.CONNECT, message);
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
