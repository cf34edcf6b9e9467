package dev.weir.page;

import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.net.Proxy;
import dev.weir.site.Login;
import dev.weir.site.Site;
import dev.weir.url.Url;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one login has given: its cookies, and the proxy that it was made through. It is never
 * stored. Thread-safe.
 */
final class Session {
  private final Login login;
  private Cookies cookies = Cookies.NONE;

  /** Null until its first request, and for direct connections. */
  volatile @Nullable Proxy proxy;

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
    cookies = cookies.with(from.http(), lines);
  }
}
