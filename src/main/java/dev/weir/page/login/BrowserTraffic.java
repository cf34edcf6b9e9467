package dev.weir.page.login;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.page.call.Call;
import dev.weir.page.call.Chain;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.chain.OriginHeaders;
import dev.weir.page.site.secret.SecretSearch;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Sends the requests of a login's rendered page. They pass no cache, and nothing that may be a
 * password goes to another site. Thread-safe.
 */
final class BrowserTraffic implements Chain {
  private final LoginRequests requests;
  private final Chain network;
  private final Runnable onSubmit;
  private final Map<String, String> authorizations = new ConcurrentHashMap<>();
  private volatile int lastStatus;

  /**
   * A request has been seen to hold a secret. Other POSTs, such as those for statistics, then say
   * nothing.
   */
  private volatile boolean sawPassword;

  /** {@code onSubmit} runs for each request that may hold the password. */
  BrowserTraffic(LoginRequests requests, Chain network, Runnable onSubmit) {
    this.requests = requests;
    this.network = network;
    this.onSubmit = onSubmit;
  }

  /** The status of the answer to the latest such request; 0 if there is none. */
  int lastStatus() {
    return lastStatus;
  }

  /**
   * By origin, the latest Authorization header that the page's scripts have sent once it was logged
   * in.
   */
  Map<String, String> authorizations() {
    return Map.copyOf(authorizations);
  }

  @Override
  public CompletableFuture<Fetched> proceed(Call call) {
    Request own = call.request().request();
    SecretSearch secrets = new SecretSearch(requests.call().secrets().ofSettings());
    Map<String, String> browsers = Objects.requireNonNull(call.caller().browser()).headers();
    boolean showsSecret =
        secrets.isIn(call.url().toString()) || browsers.values().stream().anyMatch(secrets::isIn);
    boolean submits = own.hasBody() || own.method().equals("POST") || showsSecret;
    boolean isHome = requests.mayGoTo(call.url());
    if (!isHome && (submits || call.purpose() == Call.Purpose.NAVIGATION)) {
      return failedFuture(
          new PermanentFailure(Reason.LOGIN_FAILED, "it " + requests.leadsAway(call.url())));
    } else if (isHome) {
      requests.session().adopt(call.url(), call.request().cookies());
    }
    Map<String, String> headers = OriginHeaders.ofOptions(requests.settings(), call.site(), false);
    headers.putAll(browsers);
    FetchRequest request = call.request().with(own.withHeaders(headers));
    boolean holdsPassword = requests.holdsPassword(call.url(), request.request());
    boolean tries = holdsPassword || (!sawPassword && own.method().equals("POST"));
    sawPassword = sawPassword || holdsPassword;
    if (isHome && lastStatus != 0 && !holdsPassword && headers.containsKey("Authorization")) {
      authorizations.put(call.url().origin(), headers.get("Authorization"));
    }
    if (tries) {
      lastStatus = 0;
      onSubmit.run();
    }
    CompletableFuture<Fetched> answer =
        call.purpose() == Call.Purpose.NAVIGATION
            ? requests.chain().proceed(call.prerequisite(Call.Purpose.LOGIN, request))
            : network.proceed(call.with(request));
    return answer.thenApply(
        fetched -> {
          if (tries && (holdsPassword || !sawPassword)) {
            lastStatus = fetched.response().status();
          }
          return fetched;
        });
  }
}
