package dev.weir.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.fetch.RawServer;
import java.net.URLDecoder;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A site that shows its pages only to members. Its form has a token that is tied to a cookie. */
public final class MemberSite implements RawServer.Handler {
  public static final String PASSWORD = "s3cret {pä$$}&word";
  public static final String COOKIE = "sid=member-session-";
  private static final String HTML = "Content-Type: text/html; charset=utf-8";
  private static final String FORM =
      "<title>Sign in</title><form id=login method=post action=/login>"
          + "<input type=hidden name=token value=t1><input name=user><input type=password name=password></form>";

  public final Set<String> sessions = ConcurrentHashMap.newKeySet();
  public final AtomicInteger tries = new AtomicInteger();
  public final AtomicInteger served = new AtomicInteger();

  /** What a stranger gets: 302 to the form, or the form itself with this status. */
  public volatile int denial = 302;

  /** After the form comes a page that sends a browser on by script, and not a redirect. */
  public volatile boolean welcomesByScript;

  /** Pages that a member gets in place of the usual one. */
  public final Map<String, RawServer.Handler> special = new ConcurrentHashMap<>();

  /** The sessions are all deleted when this many pages have been served. */
  public volatile IntPredicate forgetsAt = count -> false;

  /** Its entry for the sites file, on one line. */
  public static String login(String url) {
    return "login: {url: '"
        + url
        + "', submit: {user: ann, password: '${PASSWORD}'}, loggedIn: {css: .account}}";
  }

  @Override
  public void handle(RawServer.Peer peer) throws Exception {
    String path = peer.request().target().replaceFirst("^http://[^/]*", "");
    String cookies = String.valueOf(peer.request().header("Cookie"));
    if (path.equals("/login") && peer.request().method().equals("POST")) {
      logIn(peer, cookies);
    } else if (path.equals("/login")) {
      peer.respond(200, FORM, HTML, "Set-Cookie: form=t1");
    } else if (Stream.of(cookies.split("; ", -1)).noneMatch(sessions::contains)) {
      peer.respond(denial, FORM, HTML, "Location: /login");
    } else if (special.containsKey(path)) {
      special.get(path).handle(peer);
    } else {
      if (forgetsAt.test(served.incrementAndGet())) {
        sessions.clear();
      }
      String links =
          path.equals("/list")
              ? IntStream.range(0, 30)
                  .mapToObj(i -> "<a href=/p" + i + ">x</a>")
                  .collect(Collectors.joining())
              : "";
      peer.respond(200, "<title>" + path + "</title><b class=account>Ann</b>" + links, HTML);
    }
  }

  private void logIn(RawServer.Peer peer, String cookies) throws Exception {
    String session = COOKIE + tries.incrementAndGet();
    if (!cookies.contains("form=t1")
        || !URLDecoder.decode(peer.request().body(), UTF_8)
            .equals("token=t1&user=ann&password=" + PASSWORD)) {
      peer.respond(200, FORM, HTML);
      return;
    }
    sessions.add(session);
    String domain =
        peer.request().header("Host").contains(".shop.test") ? "; Domain=shop.test" : "";
    if (!welcomesByScript) {
      peer.respond(303, "", "Location: /home", "Set-Cookie: " + session + domain);
    } else {
      peer.respond(200, "<script>location='/'</script>", HTML, "Set-Cookie: " + session);
    }
  }
}
