package dev.weir.page;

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
import dev.weir.page.runtime.WorkSettings;
import dev.weir.page.site.Site;
import dev.weir.recipe.value.Link;
import dev.weir.stage.frontier.pace.Dispatcher;
import dev.weir.stage.frontier.pace.HostPace;
import dev.weir.stage.frontier.queue.ActiveTask;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.url.Canonical;
import dev.weir.url.Url;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
 * Sends the requests of one rendered page down the chain. Each is a {@link PageLoad} of its own,
 * with the page's job, session and proxy. The browser follows their redirects.
 */
final class Resources implements Network {
  /** The page's scripts get to see an error's body. */
  private static final Set<Integer> ERRORS =
      IntStream.range(400, 600).boxed().collect(Collectors.toUnmodifiableSet());

  private final PageLoad page;
  private final WorkSettings settings;
  private final Dispatcher dispatcher;
  private final @Nullable ScriptCache scripts;
  private final Executor bodies;

  /** Where the page's document is from. */
  private final Url home;

  private long decoded;

  /** The threads of {@code bodies} read the responses. */
  Resources(
      PageLoad page,
      Url home,
      WorkSettings settings,
      Dispatcher dispatcher,
      @Nullable ScriptCache scripts,
      Executor bodies) {
    this.page = page;
    this.home = home;
    this.settings = settings;
    this.dispatcher = dispatcher;
    this.scripts = scripts;
    this.bodies = bodies;
  }

  @Override
  public CompletableFuture<Reply> load(Ask ask, Runnable onSent) {
    String refusal = refusal(ask);
    if (refusal != null) {
      return CompletableFuture.failedFuture(
          new RenderException(RenderException.Remedy.NONE, refusal));
    } else if (scripts == null || !ScriptCache.suits(ask)) {
      return send(ask, onSent);
    }
    Site site = settings.site(ask.url().host());
    List<Object> identity =
        List.of(
            site.headers(),
            Optional.ofNullable(site.login()),
            usersHeaders(ask.url()),
            mayTrust(ask),
            credentials(ask.url()));
    return scripts.load(ask, identity, conditional -> send(conditional, onSent));
  }

  /** Another site's script must not act with the user's credentials, or read what they open. */
  private @Nullable String refusal(Ask ask) {
    Url url = ask.url();
    if (url.host().equals(Renderer.SAVED.host())) {
      return "a saved page cannot load the files beside it; give its address with --base-url";
    }
    Site site = settings.site(url.host());
    boolean isPage = ask.purpose() == Purpose.PAGE;
    if (!isPage && site.login() != null && !site.login().equals(page.site().login())) {
      return "its host has a login that the page's host lacks; put the login under a key that covers both";
    }
    String domain = Canonical.domain(url);
    boolean isLink = isPage && ask.request().method().equals("GET");
    boolean hasCredentials =
        site.hasCredentials()
            || credentials(url).isPresent()
            || OriginHeaders.hasSecrets(usersHeaders(url));
    return !hasCredentials
            || isLink
            || comesFrom(ask, from -> Canonical.domain(from).equals(domain))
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
    boolean isPage = ask.purpose() == Purpose.PAGE;
    PageTask task = page.task();
    Request request = ask.request().with(task.request().headers(), task.request().timeout());
    Link link = new Link(ask.url(), request, task.link().query(), task.link().keep(), null);
    HostPace<Runnable> host = dispatcher.ask(scheduler -> scheduler.open(ask.url().host()));
    ActiveTask active =
        page.active.part(
            PageTask.of(task.job(), task.number(), link, null, null, List.of(), ask.cookies()),
            host);
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    credentials(ask.url()).ifPresent(pair -> headers.put("Authorization", Request.basic(pair)));
    headers.putAll(ask.request().headers());
    PageLoad part =
        page.part(
            active,
            new BrowserRequest(isPage, headers, mayTrust(ask), onSent, page.site().proxies()));
    CompletableFuture<Reply> result = new CompletableFuture<>();
    part.send(isPage ? page.query().accept() : ERRORS)
        .thenApplyAsync(response -> reply(ask, part, response), bodies)
        .whenComplete(
            (reply, thrown) -> {
              part.release();
              dispatcher.tell(scheduler -> scheduler.close(host));
              if (reply != null) {
                result.complete(reply);
              } else {
                result.completeExceptionally(explain(thrown));
              }
            });
    result.whenComplete((reply, thrown) -> active.cancel());
    return result;
  }

  private Reply reply(Ask ask, PageLoad part, Response response) {
    FetchRequest.Statuses usual =
        new FetchRequest.Statuses(
            ask.purpose() == Purpose.PAGE ? page.query().accept() : Set.of(),
            part.site().retryStatus());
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
    } else if (!part.task().url().equals(ask.url())) {
      // A login's check has followed the redirects, and the browser must learn where they led.
      return Reply.of(
          303, new DefaultHttpHeaders().add("Location", part.task().url().shown()), new byte[0]);
    }
    Captures captures = part.captures;
    if (captures != null) {
      captures.copyBody();
    }
    byte[] body = response.status() / 100 == 3 ? new byte[0] : decode(response);
    if (captures != null) {
      page.usedCache |= captures.replayed;
      if (failure == null || failure.blame() == FetchFailure.Blame.PAGE) {
        // An error is stored only so that the page is the same offline.
        captures.keep(response, failure != null);
      }
    }

    List<Cookies.Item> standIns = new ArrayList<>(response.request().cookies().items());
    standIns.removeAll(ask.cookies().items());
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
    String sent = part.site().typeOf(response.contentType());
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
      } else if (cause instanceof PageLoad.Refusal refusal) {
        return new RenderException(
            refusal.reason, 0, RenderException.Remedy.NONE, refusal.getMessage());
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
