package dev.weir.page;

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
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one login has given: its cookies, and the proxy that it was made through. It is never
 * stored. Thread-safe.
 */
final class Session {
  private final Login login;
  private final Set<String> namesAtLogin = new HashSet<>();
  private Cookies cookies = Cookies.NONE;
  private List<Secret> passwords = List.of();
  private List<Secret> ofCookies = List.of();

  /** The latest check of the session, and whether it still waits for the one before it. */
  private CompletableFuture<Boolean> check = CompletableFuture.completedFuture(true);

  private boolean checkWaits;

  /** Null until its first request, and for direct connections. */
  volatile @Nullable Proxy proxy;

  /** Its login has worked. */
  volatile boolean open;

  /** A page has loaded in it, so its login was of use. */
  volatile boolean used;

  Session(Login login) {
    this.login = login;
  }

  /**
   * The page's session, if a request to this site belongs to it. A redirect of robots.txt may lead
   * anywhere.
   */
  static @Nullable Session of(PageLoad page, Site site) {
    Session session = page.session;
    return session != null && session.login.equals(site.login()) ? session : null;
  }

  synchronized Cookies cookies() {
    return cookies;
  }

  synchronized void setCookies(Url from, List<String> lines) {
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

  /** Takes note of the values that its form has sent as passwords. */
  synchronized void sentPasswords(List<String> values) {
    List<Secret> all = new ArrayList<>();
    values.forEach(
        value -> all.add(new Secret(login.key() + ".login password " + all.size(), value)));
    passwords = all;
  }

  /** What its login has sent and got, beyond what the sites file marks as secret. */
  synchronized List<Secret> secrets() {
    return Stream.concat(ofCookies.stream(), passwords.stream()).toList();
  }

  /**
   * Whether it is still logged in, by a check that begins after this call. One check runs at a
   * time, and the pages that ask meanwhile share the next.
   */
  CompletableFuture<Boolean> confirm(Supplier<CompletableFuture<Boolean>> own) {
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
