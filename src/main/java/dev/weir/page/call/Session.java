package dev.weir.page.call;

import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.net.Proxy;
import dev.weir.page.site.Login;
import dev.weir.page.site.Site;
import dev.weir.page.site.secret.Secret;
import dev.weir.page.site.secret.SecretSearch;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one login has given: its cookies and tokens, and the proxy that it was made through. It is
 * never stored. Thread-safe.
 */
public final class Session {
  private final Login login;
  private final LongSupplier clock;
  private final Denials denials;
  private final Set<String> namesOfServer = new HashSet<>();
  private final Set<String> namesAtLogin = new HashSet<>();
  private Cookies cookies = Cookies.NONE;
  private List<Secret> passwords = List.of();
  private List<Secret> ofCookies = List.of();

  /** The latest check of the session, and whether it still waits for the one before it. */
  private CompletableFuture<Boolean> check = CompletableFuture.completedFuture(true);

  private boolean checkWaits;

  /** Null until its first request, and for direct connections. */
  private volatile @Nullable Proxy proxy;

  private volatile boolean open;
  private volatile boolean used;

  private volatile SessionTokens tokens = SessionTokens.NONE;
  private volatile boolean ended;

  /** The clock is in nanoseconds. */
  public Session(Login login, LongSupplier clock, Denials denials) {
    this.login = login;
    this.clock = clock;
    this.denials = denials;
  }

  public Login login() {
    return login;
  }

  public SessionTokens tokens() {
    return tokens;
  }

  public void got(SessionTokens given) {
    tokens = given;
  }

  /** Whether no further page should begin in it. */
  public boolean isOver() {
    return ended || clock.getAsLong() >= tokens.renewAt();
  }

  /** Whether its token has run out, by the token's own word. */
  public boolean hasExpired() {
    return clock.getAsLong() >= tokens.expiresAt();
  }

  public void end() {
    ended = true;
  }

  /**
   * The site has said at this URL that it is not logged in. Returns whether that ends it.
   *
   * @param isSure another page has shown the same
   */
  public synchronized boolean deniedAt(Url url, boolean isSure) {
    ended = ended || denials.add(url.endpoint(), isSure);
    return ended;
  }

  /** It has worked at this URL. Returns whether an earlier session was denied there. */
  public boolean allowedAt(Url url) {
    return denials.remove(url.endpoint());
  }

  /** Takes over the cookies that the scripts of its login have set. */
  public synchronized void adopt(Url from, Cookies browsers) {
    List<String> lines =
        browsers.items().stream()
            .filter(cookie -> !namesOfServer.contains(cookie.name()))
            .filter(
                cookie ->
                    ("." + from.host())
                        .endsWith(
                            cookie.domain().startsWith(".")
                                ? cookie.domain()
                                : "." + cookie.domain()))
            .map(
                cookie ->
                    cookie.name()
                        + "="
                        + cookie.value()
                        + "; Path=/"
                        + (cookie.domain().startsWith(".") ? "; Domain=" + cookie.domain() : ""))
            .toList();
    store(from, lines);
  }

  /**
   * The cookies that a rendered page's scripts may read. Only an app that has logged in by itself
   * needs any.
   */
  public synchronized List<Cookies.Item> cookiesForScripts() {
    return login.renders()
        ? cookies.items().stream().filter(cookie -> !cookie.httpOnly()).toList()
        : List.of();
  }

  /** The session, if a request to this site belongs to it. */
  public static @Nullable Session at(Site site, @Nullable Session session) {
    return session != null && session.login.equals(site.login()) ? session : null;
  }

  public @Nullable Proxy proxy() {
    return proxy;
  }

  /** Has a request's proxy chosen, given the session's own. The first choice becomes that. */
  public @Nullable Proxy proxy(UnaryOperator<@Nullable Proxy> choice) {
    Proxy kept = proxy;
    Proxy chosen = choice.apply(kept);
    proxy = kept == null ? chosen : kept;
    return chosen;
  }

  /** Its login has worked. */
  public void markOpen() {
    open = true;
  }

  public boolean isOpen() {
    return open;
  }

  /** A page has loaded in it, so its login was of use. */
  public void markUsed() {
    used = true;
  }

  public boolean wasUsed() {
    return used;
  }

  public synchronized Cookies cookies() {
    return cookies;
  }

  public synchronized void setCookies(Url from, List<String> lines) {
    if (!open) {
      lines.forEach(line -> namesOfServer.add(line.split("=", 2)[0].strip()));
    }
    store(from, lines);
  }

  private void store(Url from, List<String> lines) {
    if (lines.isEmpty()) {
      return;
    }
    List<Secret> before = Secret.inCookies(source(), cookies);
    cookies = cookies.with(from.http(), lines);
    if (!open) {
      cookies.items().forEach(cookie -> namesAtLogin.add(cookie.name()));
    }
    List<Secret> all = new ArrayList<>();
    for (Cookies.Item cookie : cookies.items()) {
      for (Secret secret : Secret.inCookie(source(), cookie.name(), cookie.value())) {
        boolean isNew = !before.contains(secret);
        if (isNew ? mayBeSession(cookie, secret, from) : ofCookies.contains(secret)) {
          all.add(secret);
        }
      }
    }
    ofCookies = all;
  }

  /**
   * Later pages also set cookies that note a product or a search. A link that holds such a value
   * must keep it, and not get the cookie's next one.
   */
  private boolean mayBeSession(Cookies.Item cookie, Secret secret, Url from) {
    return !open
        || ((namesAtLogin.contains(cookie.name())
                || cookie.httpOnly()
                || Secret.isCredential(cookie.name()))
            && !new SecretSearch(List.of(secret)).isIn(from.toString()));
  }

  private String source() {
    return login.key() + ".login cookie";
  }

  /** Takes note of the values that a form has sent as passwords. */
  public synchronized void sentPasswords(List<String> values) {
    List<Secret> all = new ArrayList<>(passwords);
    values.forEach(
        value -> all.add(new Secret(login.key() + ".login password " + all.size(), value)));
    passwords = all;
  }

  /** What its login has sent and got, beyond what the sites file marks as secret. */
  public synchronized List<Secret> secrets() {
    return Stream.of(ofCookies, passwords, tokens.secrets()).flatMap(List::stream).toList();
  }

  /**
   * Whether it is still logged in, by a check that begins after this call. One check runs at a
   * time, and the pages that ask meanwhile share the next.
   */
  public CompletableFuture<Boolean> confirm(Supplier<CompletableFuture<Boolean>> own) {
    CompletableFuture<Boolean> earlier;
    CompletableFuture<Boolean> next = new CompletableFuture<>();
    boolean shares;
    synchronized (this) {
      earlier = check;
      shares = checkWaits;
      check = shares ? earlier : next;
      checkWaits = true;
    }
    if (shares) {
      // The page that made the check may have been cancelled.
      return earlier.exceptionallyCompose(itsTrouble -> confirm(own));
    }
    return earlier
        .exceptionally(itsTrouble -> false)
        .thenCompose(
            over -> {
              synchronized (this) {
                checkWaits = false;
              }
              return own.get();
            })
        .whenComplete(
            (in, thrown) -> {
              if (thrown == null) {
                next.complete(in);
              } else {
                next.completeExceptionally(thrown);
              }
            });
  }
}
