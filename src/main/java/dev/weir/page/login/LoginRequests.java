package dev.weir.page.login;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Request;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.Session;
import dev.weir.page.chain.OriginHeaders;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Login;
import dev.weir.page.site.Site;
import dev.weir.page.site.secret.SecretSearch;
import dev.weir.url.Url;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Makes the requests of a login, and of the checks of its session. They take the turns of the page
 * that needs the login, but nothing from that page's event.
 *
 * @param call that page's own, in the session
 */
record LoginRequests(WorkSettings settings, Login login, Call call, Chain chain) {
  Session session() {
    return Objects.requireNonNull(call.session());
  }

  Site site(Url url) {
    return call.caller().site(url);
  }

  /** Follows redirects as far as the login {@link #mayGoTo} them. */
  CompletableFuture<Fetched> get(Url url) {
    return send(url, Request.GET, null, true, Set.of());
  }

  CompletableFuture<Fetched> send(
      Url url, Request request, @Nullable Url from, boolean documentsOnly, Set<Integer> accept) {
    Map<String, String> headers = OriginHeaders.ofOptions(settings, site(url), false);
    headers.putAll(request.headers());
    FetchRequest fetch =
        FetchRequest.of(
            url,
            request,
            Cookies.NONE,
            FetchRequest.Delivery.WHOLE,
            documentsOnly,
            new FetchRequest.Statuses(accept, Set.of()));
    if (from != null) {
      OriginHeaders.addReferrer(from.withoutCredentials(), null, fetch, headers);
    }
    return LoginRedirects.follow(
        call.prerequisite(Call.Purpose.LOGIN, fetch.with(request.withHeaders(headers))),
        chain,
        this::mayGoTo);
  }

  boolean mayGoTo(Url url) {
    return login.equals(site(url).login()) && !site(url).withholdsFrom(url);
  }

  /** Why the login may not go there. It completes a sentence. */
  String leadsAway(Url target) {
    return login.equals(site(target).login())
        ? "leads to plain HTTP, and secrets go over HTTPS only; add allowHttp: true to the site to allow that"
        : "leads to " + target.host() + ", and the login goes only to the hosts of its key";
  }

  /** Whether the request holds one of the secrets that the sites file gives the login. */
  boolean holdsPassword(Url url, Request request) {
    String body =
        request.base64() == null
            ? ""
            : new String(Base64.getDecoder().decode(request.base64()), UTF_8);
    return new SecretSearch(login.secrets())
        .isIn(url + " " + request.headers().values() + " " + body);
  }

  /** A URL that is kept for later sessions must not hold this one. */
  Url redacted(Url url) {
    return call.secrets().redactor().of(url);
  }

  String redacted(String message) {
    return call.secrets().redactor().of(message);
  }
}
