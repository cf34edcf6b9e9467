package dev.weir.web;

import dev.weir.event.Flag;
import dev.weir.stage.store.JobKeys;
import io.netty.util.NetUtil;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.security.MessageDigest;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What every request passes before any route sees it, and before its body is read. */
final class Gate {
  private static final String BEARER = "Bearer ";

  private final Set<String> names;
  private final byte[] token;
  private final byte @Nullable [] readToken;

  Gate(WebSettings settings, String token) {
    names = new HashSet<>(settings.names());
    names.add(settings.host().toLowerCase(Locale.ROOT));
    this.token = JobKeys.digest(token);
    readToken = settings.readToken() == null ? null : JobKeys.digest(settings.readToken());
  }

  /** Throws an {@link HttpProblem} for a request that another site has caused. */
  void checkSite(HttpServerRequest request) {
    request
        .response()
        .putHeader("Cache-Control", "no-store")
        .putHeader("X-Content-Type-Options", "nosniff")
        .putHeader("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'");
    checkOrigin(request.getHeader("Origin"), checkHost(request));
  }

  /** Throws one for a request whose token does not allow it. */
  void checkToken(HttpServerRequest request) {
    if (mayWrite(request)) {
      return;
    } else if (!has(request, readToken)) {
      throw new HttpProblem(401, "send the API's token in the header Authorization: Bearer TOKEN");
    } else if (!request.method().equals(HttpMethod.GET)) {
      throw new HttpProblem(403, "this token may only read");
    }
  }

  boolean mayWrite(HttpServerRequest request) {
    return has(request, token);
  }

  /** Digests have one length, so the time of the comparison says nothing about the token. */
  private static boolean has(HttpServerRequest request, byte @Nullable [] digest) {
    return MessageDigest.isEqual(
        JobKeys.digest(bearer(request.getHeader("Authorization"))), digest);
  }

  /** Another site can point a name of its own at this machine, but not an address or localhost. */
  private String checkHost(HttpServerRequest request) {
    List<String> headers = request.headers().getAll("Host");
    HostAndPort authority =
        headers.size() == 1 ? HostAndPort.parseAuthority(headers.get(0), -1) : null;
    if (authority == null) {
      throw new HttpProblem(400, "the request needs one valid Host header");
    }
    String host = authority.host().toLowerCase(Locale.ROOT);
    if (!host.equals("localhost")
        && !names.contains(host)
        && !NetUtil.isValidIpV4Address(host)
        && !NetUtil.isValidIpV6Address(host)) {
      throw new HttpProblem(
          403,
          "the API does not go by the name in the Host header; " + Flag.WEB_NAME + " adds a name");
    }
    return headers.get(0);
  }

  /** A proxy in front may have changed the scheme, but must pass the Host header on. */
  private void checkOrigin(@Nullable String origin, String host) {
    if (origin == null
        || origin.equalsIgnoreCase("http://" + host)
        || origin.equalsIgnoreCase("https://" + host)) {
      return;
    }
    throw new HttpProblem(403, "pages of other sites may not call the API");
  }

  private static String bearer(@Nullable String header) {
    return header != null && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? header.substring(BEARER.length()).strip()
        : "";
  }
}
