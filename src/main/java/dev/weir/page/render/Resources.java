package dev.weir.page.render;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.event.Flag;
import dev.weir.event.Request;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.FetchRequest;
import dev.weir.fetch.http.Response;
import dev.weir.page.browser.devtools.BrowserHtml;
import dev.weir.page.browser.devtools.Network;
import dev.weir.page.browser.devtools.Network.Reply;
import dev.weir.page.browser.devtools.RenderException;
import dev.weir.page.call.BrowserRequest;
import dev.weir.page.call.Call;
import dev.weir.page.call.Fetched;
import dev.weir.page.call.PermanentFailure;
import dev.weir.page.call.Session;
import dev.weir.page.call.Turns;
import dev.weir.page.chain.OriginHeaders;
import dev.weir.page.read.LoadedPage;
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.recipe.value.Link;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.url.CanonicalUrl;
import dev.weir.url.Url;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * Sends the requests of one rendered page down the chain. Each takes a turn of its own, with the
 * page's job, session and proxy. The browser follows their redirects.
 */
final class Resources implements Network {
  /** The page's scripts get to see an error's body. */
  private static final Set<Integer> ERRORS =
      IntStream.range(400, 600).boxed().collect(Collectors.toUnmodifiableSet());

  private final LoadedPage page;
  private final WorkSettings settings;
  private final Executor bodies;
  private final SessionWatch watch;

  /** Where the page's document is from. */
  private final Url home;

  private long decoded;

  /** The threads of {@code bodies} read the responses. */
  Resources(LoadedPage page, Url home, SessionWatch watch, WorkSettings settings, Executor bodies) {
    this.watch = watch;

    this.page = page;
    this.home = home;
    this.settings = settings;
    this.bodies = bodies;
  }

  @Override
  public CompletableFuture<Reply> load(Ask ask, Runnable onSent) {
    String refusal = refusal(ask);
    return refusal == null
        ? send(ask, onSent)
        : failedFuture(new RenderException(RenderException.Remedy.NONE, refusal));
  }

  /** Another site's script must not act with the user's credentials, or read what they open. */
  private @Nullable String refusal(Ask ask) {
    Url url = ask.url();
    if (url.host().equals(Renderer.SAVED.host())) {
      return "a saved page cannot load the files beside it; give its address with " + Flag.BASE_URL;
    }
    if (page.caller().turns().isPausedElsewhere(url.host())) {
      return "its host is paused";
    }
    Site site = settings.site(url.host());
    boolean isPage = ask.purpose() == Purpose.PAGE;
    if (!isPage && site.login() != null && !site.login().equals(page.site().login())) {
      return "its host has a login that the page's host lacks; put the login under a key that covers both";
    }
    String domain = CanonicalUrl.domain(url);
    boolean isLink = isPage && ask.request().method().equals("GET");
    boolean hasCredentials =
        site.hasCredentials()
            || credentials(url).isPresent()
            || OriginHeaders.hasSecrets(usersHeaders(url));
    return !hasCredentials
            || isLink
            || comesFrom(ask, from -> CanonicalUrl.domain(from).equals(domain))
        ? null
        : "that host gets your credentials, which only its own pages may use";
  }

  private static boolean comesFrom(Ask ask, Predicate<Url> own) {
    return !ask.from().isEmpty() && ask.from().stream().allMatch(own);
  }

  private Map<String, String> usersHeaders(Url url) {
    Job.Lineage lineage = page.task().job().lineage();
    Map<String, String> headers =
        OriginHeaders.ofUser(settings, settings.site(url.host()), lineage, page.task().request());
    if (!url.isOnOrUpgrades(lineage.origin())) {
      OriginHeaders.keepHarmless(headers);
    }
    return headers;
  }

  /** A user name and password in the page's URL hold for its origin, as in a browser. */
  private Optional<String> credentials(Url url) {
    Url own = page.task().url();
    return Optional.ofNullable(url.origin().equals(own.origin()) ? own.credentials() : null);
  }

  /**
   * That the user has named a host opens it only to its own pages. The owner of a name could point
   * it at this machine, so its other ports stay closed.
   */
  private boolean mayTrust(Ask ask) {
    Url url = ask.url();
    return comesFrom(ask, from -> from.host().equals(home.host()))
        && (url.isOnOrUpgrades(home.origin())
            || (url.host().equals(home.host()) && url.hasFixedAddress()));
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the result.
  private CompletableFuture<Reply> send(Ask ask, Runnable onSent) {
    Turns turns = page.caller().turns().forRequestTo(ask.url().host());
    CompletableFuture<Reply> result = new CompletableFuture<>();
    page.chain()
        .proceed(call(ask, turns, onSent))
        .thenApplyAsync(
            fetched -> {
              try (fetched) {
                return reply(ask, fetched);
              }
            },
            bodies)
        .whenComplete(
            (reply, thrown) -> {
              turns.close();
              if (reply != null) {
                result.complete(reply);
              } else {
                result.completeExceptionally(explain(thrown));
              }
            });
    result.whenComplete((reply, thrown) -> turns.cancel());
    return result;
  }

  private Call call(Ask ask, Turns turns, Runnable onSent) {
    PageTask task = page.task();
    Request request = ask.request().with(task.request().headers(), task.request().timeout());
    Link link = new Link(ask.url(), request, task.link().query(), task.link().keep(), null);
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    credentials(ask.url()).ifPresent(pair -> headers.put("Authorization", Request.basic(pair)));
    headers.putAll(ask.request().headers());
    boolean isPage = ask.purpose() == Purpose.PAGE;
    boolean isScript =
        (ask.purpose() == Purpose.SCRIPT || ask.purpose() == Purpose.STYLE)
            && request.method().equals("GET");
    return new Call(
        FetchRequest.of(
            ask.url(),
            request,
            ask.cookies(),
            FetchRequest.Delivery.WHOLE,
            isPage,
            new FetchRequest.Statuses(isPage ? page.query().accept() : ERRORS, Set.of())),
        isPage ? Call.Purpose.NAVIGATION : isScript ? Call.Purpose.SCRIPT : Call.Purpose.RESOURCE,
        page.caller().fromBrowser(new BrowserRequest(link, headers, mayTrust(ask), onSent), turns),
        page.fetched().session(),
        List.of());
  }

  private Reply reply(Ask ask, Fetched fetched) {
    Response response = fetched.response();
    Site site = settings.site(ask.url().host());
    FetchRequest.Statuses usual =
        new FetchRequest.Statuses(
            ask.purpose() == Purpose.PAGE ? page.query().accept() : Set.of(), site.retryStatus());
    FetchFailure failure = response.judgedBy(usual).failure();
    boolean mayRedirect = response.status() / 100 == 3 || ask.purpose() == Purpose.PAGE;
    Response.Redirect redirect = mayRedirect ? response.redirect() : null;
    boolean isDownload =
        ask.purpose() == Purpose.PAGE
            && failure == null
            && redirect == null
            && (response.isSkipped()
                || response
                    .headers()
                    .get("Content-Disposition", "")
                    .matches("(?i)\\s*attachment.*"));
    if (isDownload) {
      return Reply.of(204, new DefaultHttpHeaders(), new byte[0]);
    }
    Url end =
        fetched.redirects().stream()
            .map(hop -> Objects.requireNonNull(hop.response().redirect()).target())
            .reduce(ask.url(), (earlier, later) -> later);
    if (!end.equals(ask.url())) {
      // A login's check has followed the redirects, and the browser must learn where they led.
      return Reply.of(303, new DefaultHttpHeaders().add("Location", end.shown()), new byte[0]);
    }
    fetched.copyBody();
    byte[] body = response.status() / 100 == 3 ? new byte[0] : decode(response);
    if (watch.answered(ask, fetched)
        && (failure == null || failure.blame() == FetchFailure.Blame.PAGE)) {
      // An error is stored only so that the page is the same offline.
      fetched.keep(failure != null);
    }

    List<Cookies.Item> standIns = new ArrayList<>(response.request().cookies().items());
    standIns.removeAll(ask.cookies().items());
    Session session = Session.at(site, fetched.session());
    if (session != null && fetched.hidCookies()) {
      standIns.addAll(session.cookiesForScripts());
    }
    Reply reply =
        new Reply(
            response.status(),
            response.headers(),
            body,
            failure == null ? null : explain(failure),
            standIns);
    if (redirect != null && response.status() / 100 == 2) {
      // As for a plain page, a prompt Refresh header is a redirect.
      return new Reply(
          303,
          response.headers().copy().set("Location", redirect.target().shown()),
          new byte[0],
          null,
          standIns);
    } else if (ask.purpose() != Purpose.PAGE && ask.purpose() != Purpose.FRAME) {
      return reply;
    }
    String sent = site.typeOf(response.contentType());
    String type = ask.purpose() == Purpose.PAGE ? page.query().typeOf(sent) : sent;
    return BrowserHtml.isHtml(type, body) ? BrowserHtml.of(reply, type) : reply;
  }

  /**
   * One at a time, and none past the budget, since a few kilobytes can unpack to many megabytes.
   */
  private synchronized byte[] decode(Response response) {
    if (decoded > MOST_BYTES) {
      throw new RenderException(
          RenderException.Remedy.NONE, "the page had used up its budget of bytes");
    }
    byte[] body = Uncheck.get(response.body()::bytes);
    decoded += body.length;
    return body;
  }

  private static Throwable explain(Throwable thrown) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof RenderException) {
        return cause;
      } else if (cause instanceof FetchException e) {
        return explain(e.failure());
      } else if (cause instanceof PermanentFailure refusal) {
        return new RenderException(
            refusal.reason(), 0, RenderException.Remedy.NONE, refusal.getMessage());
      }
    }
    return thrown;
  }

  private static RenderException explain(FetchFailure failure) {
    return new RenderException(
        failure.reason(),
        failure.status(),
        failure.blame() == FetchFailure.Blame.PAGE
            ? RenderException.Remedy.NONE
            : RenderException.Remedy.RETRY,
        failure.message());
  }
}
