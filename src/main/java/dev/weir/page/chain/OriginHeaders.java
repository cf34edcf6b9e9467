package dev.weir.page.chain;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.page.call.BrowserRequest;
import dev.weir.page.call.Call;
import dev.weir.page.call.Caller;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.Interceptor;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.page.site.secret.Secret;
import dev.weir.recipe.value.Link.ReferrerPolicy;
import dev.weir.stage.job.Job;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import okhttp3.HttpUrl;
import org.jspecify.annotations.Nullable;

/**
 * Adds the user's headers and timeout, and says which page the request comes from. The user's
 * headers go only to the origin that the event named and to its HTTPS side, whether they come from
 * the command line, the event or the recipe.
 */
public record OriginHeaders(WorkSettings settings) implements Interceptor {
  /**
   * A page without these may be in another language or format, so they follow a link to another
   * origin.
   */
  private static final Set<String> EVERYWHERE = Set.of("accept", "accept-language", "user-agent");

  private static final int LONGEST_REFERRER = 4096;

  @Override
  public CompletableFuture<Fetched> intercept(Call call, Chain next) {
    Caller caller = call.caller();
    FetchRequest request = call.request();
    Job.Lineage lineage = caller.job().lineage();
    Request own = request.request();
    Site site = call.site();
    Map<String, String> headers = ofUser(settings, site, lineage, own);
    if (!request.url().isOnOrUpgrades(lineage.origin())) {
      if (isRedirectedToTwin(caller)
          && (hasSecrets(headers)
              || (settings.site(lineage.host()).hasCredentials() && !site.hasCredentials()))) {
        String message =
            "would be the logged-out page: it redirects to %s, and credentials go only to %s; use the URL that it redirects to"
                .formatted(caller.url().host(), lineage.host());
        return failedFuture(new PermanentFailure(Reason.CHECK_FAILED, message));
      }
      keepHarmless(headers);
    } else if (!own.hasBody()) {
      headers.remove("Content-Type");
    }
    Url referrer = caller.referrer();
    if (referrer != null) {
      addReferrer(referrer, caller.link().policy(), request, headers);
    }
    BrowserRequest part = caller.browser();
    if (part != null) {
      headers.remove("Content-Type");
      headers.putAll(part.headers());
    }
    Duration timeout = own.timeout() != null ? own.timeout() : lineage.request().timeout();
    return next.proceed(call.with(request.with(own.with(headers, timeout))));
  }

  /** All that the user has given for a request to the event's own origin, by name in any case. */
  public static Map<String, String> ofUser(
      WorkSettings settings, Site site, Job.Lineage lineage, Request request) {
    Map<String, String> headers = ofOptions(settings, site, lineage.ownOrigin());
    headers.putAll(lineage.request().headers());
    headers.putAll(request.headers());
    return headers;
  }

  /** Those of {@code --header} that the site has no value of its own for. They are never stored. */
  public static Map<String, String> ofOptions(WorkSettings settings, Site site, boolean ownOrigin) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.putAll(settings.headers());
    site.headers().keySet().forEach(headers::remove);
    if (!ownOrigin) {
      keepHarmless(headers);
    }
    return headers;
  }

  /** Whether one of the user's headers holds a secret. */
  public static boolean hasSecrets(Map<String, String> headers) {
    return !headers.isEmpty()
        && headers.entrySet().stream()
            .anyMatch(header -> Secret.isInHeader(header.getKey(), header.getValue()));
  }

  /** Whether a page of the event's host has led on to that host with or without {@code www}. */
  private static boolean isRedirectedToTwin(Caller caller) {
    String own = caller.job().lineage().host();
    String now = caller.url().host();
    return caller.link().url().host().equals(own)
        && !now.equals(own)
        && CanonicalUrl.site(now).equals(CanonicalUrl.site(own));
  }

  public static void keepHarmless(Map<String, String> headers) {
    headers.keySet().removeIf(name -> !EVERYWHERE.contains(name.toLowerCase(Locale.ROOT)));
  }

  /**
   * By a browser's default policy: the whole URL within an origin, else only the origin, and
   * nothing from HTTPS to HTTP. The page's own policy may allow less.
   */
  public static void addReferrer(
      Url page,
      @Nullable ReferrerPolicy policy,
      FetchRequest request,
      Map<String, String> headers) {
    HttpUrl from = page.http();
    boolean downgrade = from.isHttps() && !request.url().http().isHttps();
    String root = from.newBuilder().encodedPath("/").query(null).toString();
    boolean sameOrigin = page.origin().equals(request.url().origin());
    boolean barred =
        policy == ReferrerPolicy.NO_REFERRER
            || (policy == ReferrerPolicy.SAME_ORIGIN && !sameOrigin);
    if (!downgrade && !barred) {
      boolean whole =
          sameOrigin
              && policy != ReferrerPolicy.STRICT_ORIGIN
              && from.toString().length() <= LONGEST_REFERRER;
      headers.putIfAbsent("Referer", whole ? from.toString() : root);
    }
    if (!Set.of("GET", "HEAD").contains(request.request().method())) {
      headers.putIfAbsent("Origin", downgrade ? "null" : root.substring(0, root.length() - 1));
    }
  }
}
