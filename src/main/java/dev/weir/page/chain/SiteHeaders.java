package dev.weir.page.chain;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.cache.CookieStandIns;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.Interceptor;
import dev.weir.page.call.PageSecrets;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.call.Session;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.SettingValue;
import dev.weir.page.site.Site;
import dev.weir.page.site.secret.SecretSearch;
import io.netty.handler.codec.http.HttpHeaderNames;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Adds the site's headers and timeout, and the cookies and headers of its login. It comes after the
 * wait for a slot, so a request has the newest secrets. It also takes them out of the response, so
 * that nothing above it can store one.
 */
public record SiteHeaders(WorkSettings settings) implements Interceptor {

  @Override
  public CompletableFuture<Fetched> intercept(Call call, Chain next) {
    FetchRequest request = call.request();
    Site site = call.site();
    if (CookieStandIns.areIn(request.cookies())) {
      String message =
          "this job began with %s, so its cookies are not the site's own; resume it with %s, or start it afresh"
              .formatted(Flag.OFFLINE, Flag.OFFLINE);
      return failedFuture(new PermanentFailure(Reason.NOT_CACHED, message));
    } else if (site.headers().isEmpty()
        && site.timeout() == null
        && site.login() == null
        && settings.headers().isEmpty()) {
      return next.proceed(call);
    }
    Request own = request.request();
    if (site.hasCredentials()
        && own.headers().keySet().stream().anyMatch("Host"::equalsIgnoreCase)) {
      // At a CDN, the header decides whose server gets the request.
      String message =
          "a Host header could lead the credentials of %s to another site; remove it"
              .formatted(request.url().host());
      return failedFuture(new PermanentFailure(Reason.INVALID_EVENT, message));
    }
    boolean withheld = site.withholdsFrom(request.url());
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    site.headers()
        .forEach(
            (name, value) -> {
              if (!withheld || !value.isSecret()) {
                headers.put(name, value.text());
              }
            });
    Session session = withheld ? null : call.sessionAt(site);
    if (session != null) {
      headers.putAll(
          call.caller().browser() == null
              ? session.tokens().headersFor(request.url())
              : session.tokens().headers());
    }
    own.headers()
        .forEach(
            (name, value) ->
                headers.merge(
                    name,
                    value,
                    (sites, events) ->
                        name.equalsIgnoreCase("Cookie") ? sites + "; " + events : events));
    call.secrets().sendTo(request.url());
    Request sent = own.with(headers, own.timeout() != null ? own.timeout() : site.timeout());
    Cookies cookies = session == null ? request.cookies() : session.cookies();
    return next.proceed(call.with(request.with(request.url(), sent, cookies)))
        .thenApply(fetched -> withoutSecrets(fetched, call, site, session));
  }

  /** Hands the session its new cookies, and makes the response that of the request as it came. */
  private static Fetched withoutSecrets(
      Fetched fetched, Call call, Site site, @Nullable Session session) {
    Response response = fetched.response();
    PageSecrets secrets = call.secrets();
    List<String> lines = response.headers().getAll(HttpHeaderNames.SET_COOKIE);
    if (session != null) {
      // An event with credentials of its own could hand all others its identity.
      if (!hasOtherCredentials(call, session)) {
        session.setCookies(response.url(), lines);
      }
      // The answer may repeat the cookies that it sets.
      secrets.noteSent(session.secrets());
    }
    SecretSearch search = new SecretSearch(lines.isEmpty() ? List.of() : secrets.ofSettings());
    List<String> shown =
        lines.stream().filter(line -> !isOfSite(line, site) && !search.isIn(line)).toList();
    response.headers().set(HttpHeaderNames.SET_COOKIE, shown);
    FetchRequest asked =
        call.request().via(response.request().proxy(), response.request().trusted());
    return fetched.with(
        new Response(asked, response.url(), response.status(), response.headers(), response.body()),
        shown.size() < lines.size());
  }

  private static boolean hasOtherCredentials(Call call, Session session) {
    return session.isOpen()
        && call.request().request().headers().entrySet().stream()
            .filter(header -> header.getKey().matches("(?i)cookie|authorization"))
            .anyMatch(
                header -> !new SecretSearch(session.tokens().secrets()).isIn(header.getValue()));
  }

  /** Whether a Set-Cookie line is for the login's session, or renews a cookie of the site's own. */
  private static boolean isOfSite(String line, Site site) {
    SettingValue cookies = site.headers().get("Cookie");
    return site.login() != null
        || (cookies != null
            && Stream.of(cookies.text().split(";", -1))
                .anyMatch(pair -> name(pair).equals(name(line))));
  }

  private static String name(String cookie) {
    return cookie.split("=", 2)[0].strip();
  }
}
