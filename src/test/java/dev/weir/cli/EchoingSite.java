package dev.weir.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.fetch.RawServer;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.nodes.Entities;

/**
 * A site that repeats its key, its password and its session wherever it can, and serves a page only
 * if its URL has the key and the present session.
 */
final class EchoingSite implements RawServer.Handler {
  static final int PAGES = 12;
  static final String KEY = "s3cret/key+1=";
  static final String PASSWORD = "<s3cret> \"wört\"";

  /** No spelling of a secret lacks all of these. */
  static final List<String> TRACES =
      List.of("s3cret", base64(KEY).substring(0, 12), base64("ann:" + PASSWORD).substring(4, 16));

  private static final String HTML = "Content-Type: text/html; charset=utf-8";

  final AtomicInteger logins = new AtomicInteger();
  final AtomicInteger served = new AtomicInteger();

  /** While set, the second half of the pages never comes. */
  volatile boolean stalling = true;

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private static String percent(String text) {
    return URLEncoder.encode(text, UTF_8);
  }

  private static List<String> spellings(String secret) {
    return List.of(
        percent(secret),
        percent(secret).replace("+", "%20").toLowerCase(Locale.ROOT),
        percent(percent(secret)),
        Entities.escape(secret).replace("/", "&#x2F;"),
        Json.object().textNode(secret).toString().replace("/", "\\/"),
        secret.equals(KEY) ? base64(KEY) : Request.basic("ann:" + secret));
  }

  @Override
  public void handle(RawServer.Peer peer) throws IOException {
    RawServer.Received request = peer.request();
    String target = URLDecoder.decode(request.target(), UTF_8);
    String session = "s3cret-session-" + logins;
    String own = ";jsessionid=" + session + "?apikey=";
    if (target.equals("/login")) {
      peer.respond(
          200,
          "<form method=post action=/enter><input name=name><input type=password name=kennwort>",
          HTML);
    } else if (target.equals("/enter") && request.body().endsWith(percent(PASSWORD))) {
      peer.respond(
          303, "", "Location: /start", "Set-Cookie: id=s3cret-session-" + logins.incrementAndGet());
    } else if (!("id=" + session).equals(request.header("Cookie"))) {
      peer.respond(302, "", "Location: /login");
    } else if (target.equals("/start")) {
      peer.respond(302, "", "Location: /list" + own + percent(KEY));
    } else if (!target.contains(own + KEY) || target.startsWith("/broken")) {
      peer.respond(400, target);
    } else if (target.startsWith("/list")) {
      String links =
          Stream.concat(IntStream.range(0, PAGES).mapToObj(n -> "/go" + n), Stream.of("/broken"))
              .map(
                  path ->
                      "<a href='"
                          + path
                          + own
                          + percent(KEY)
                          + "&amp;debug="
                          + percent(percent(PASSWORD))
                          + "&amp;state="
                          + percent(base64(KEY))
                          + "'>x</a>")
              .collect(Collectors.joining());
      peer.respond(200, "<title>list</title><b class=account></b>" + links, HTML);
    } else if (target.startsWith("/go")) {
      peer.respond(301, "", "Location: " + request.target().replace("/go", "/page"));
    } else {
      page(peer, Integer.parseInt(target.replaceFirst("/page(\\d+).*", "$1")));
    }
  }

  /** Each page but the first repeats a secret, in one spelling. */
  private void page(RawServer.Peer peer, int number) throws IOException {
    if (stalling && number >= PAGES / 2) {
      peer.hang();
      return;
    }
    served.incrementAndGet();
    String echo = number == 0 ? "" : spellings(number % 2 == 0 ? KEY : PASSWORD).get(number / 2);
    peer.respond(200, "<title>page" + number + "</title><b class=account></b><p>" + echo, HTML);
  }
}
