package dev.weir.page.browser.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.text.PageFormat;
import dev.weir.page.browser.devtools.Network.Purpose;
import dev.weir.page.browser.devtools.Network.Reply;
import dev.weir.page.browser.devtools.RenderException;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Every request of one rendered page, with its outcome. It tells {@code Readiness} what to wait
 * for, and {@code CompletenessCheck} what has failed. For the tab's thread alone.
 */
public final class RequestLog {
  /** A request that the page has been making again for this long is a poll. */
  private static final long POLLING_NANOS = TimeUnit.SECONDS.toNanos(5);

  /** So is one to an endpoint that has given the same answer this many times in a row. */
  private static final int SAME_ANSWERS = 3;

  /** A page that aborts a request this late has timed out. An earlier abort is a change of plan. */
  private static final long TIMED_OUT_NANOS = TimeUnit.SECONDS.toNanos(1);

  private static final String GAVE_UP = "gave up waiting for the answer";
  private static final int MOST_REQUESTS = 2000;
  private static final int MOST_DATA_KEPT = 1 << 20;

  public final Dependencies dependencies;

  private final Visit visit;
  private final List<PageRequest> requests = new ArrayList<>();

  /** By identity, when each request first ended since the last action. */
  private final Map<String, Long> answeredAt = new HashMap<>();

  /** By endpoint, since the last action. */
  private final Map<String, Streak> streaks = new HashMap<>();

  /** By endpoint, the latest request, if the server was still at work on it. */
  private final Map<String, PageRequest> unanswered = new HashMap<>();

  /** The first of the data that the page has got. */
  private final List<String> data = new ArrayList<>();

  private final List<PageRequest> gaveData = new ArrayList<>();

  /** Requests for data that were answered with a whole HTML page, which may be an error page. */
  private final List<PageRequest> gavePage = new ArrayList<>();

  private int dataKept;
  private boolean acted;

  private record Streak(int bodyHash, int length) {}

  RequestLog(Visit visit) {
    this.visit = visit;
    dependencies = new Dependencies(visit);
  }

  /** An action is about to run. What the page repeats after it may bring something new. */
  public void acting() {
    acted = true;
    answeredAt.clear();
    streaks.clear();
  }

  public boolean hasActed() {
    return acted;
  }

  void begun(PageRequest request) {
    Streak streak = streaks.get(request.endpoint());
    request.followsAction = acted;
    request.isRepeat = answeredAt.containsKey(request.identity);
    request.isPoll =
        request.purpose() != Purpose.PAGE
            && ((streak != null && streak.length() >= SAME_ANSWERS)
                || request.begunAt - answeredAt.getOrDefault(request.identity, request.begunAt)
                    > POLLING_NANOS);
    if (requests.size() < MOST_REQUESTS) {
      requests.add(request);
    }
  }

  void failed(PageRequest request, RenderException failure) {
    request.endedAt = System.nanoTime();
    request.failure = failure;
    answeredAt.putIfAbsent(request.identity, request.endedAt);
    if (visit.loggedIn() && request.failedWith(401, 403)) {
      // The next attempt finds out whether the session has ended, and logs in again.
      request.failure = RenderException.temporary(failure.getMessage());
    }
  }

  /** The page has ended the request by itself. That counts as a failure only if it is late. */
  void abandoned(PageRequest request) {
    failed(request, RenderException.temporary(GAVE_UP));
    request.isStale |= request.endedAt - request.begunAt < TIMED_OUT_NANOS;
  }

  void succeeded(PageRequest request, Reply reply) {
    request.endedAt = System.nanoTime();
    boolean isHtml = PageFormat.isSurelyHtml(reply.headers().get("Content-Type"), reply.body());
    String start = new String(reply.body(), 0, Math.min(64, reply.body().length), UTF_8).strip();
    if (request.purpose() == Purpose.SCRIPT && isHtml && start.matches("(?is)<(!d|\\w).*")) {
      request.unusable("the answer was HTML, and no script");
      return;
    }
    ApiAnswer answer =
        request.purpose() == Purpose.DATA ? ApiAnswer.of(request, reply) : ApiAnswer.DATA;
    if (answer == ApiAnswer.ERROR) {
      answeredAt.putIfAbsent(request.identity, request.endedAt);
      request.unusable("the answer had errors and no data");
      return;
    }
    for (PageRequest earlier : requests) {
      // A search box drops its request for "la" when it asks for "lamp".
      boolean superseded =
          earlier.failure != null
              && earlier.failure.getMessage().equals(GAVE_UP)
              && earlier.begunAt < request.begunAt
              && earlier.endpoint().equals(request.endpoint());
      if (superseded || (!earlier.isOpen() && earlier.identity.equals(request.identity))) {
        earlier.failure = null;
      }
    }
    if (reply.status() / 100 == 3 || request.ask.request().method().equals("OPTIONS")) {
      return;
    } else if (answer == ApiAnswer.NOT_YET) {
      // However often the page asks again, that is no heartbeat.
      unanswered.put(request.endpoint(), request);
      return;
    }
    unanswered.remove(request.endpoint());
    answeredAt.putIfAbsent(request.identity, request.endedAt);
    if (request.purpose() == Purpose.DATA) {
      streaks.merge(
          request.endpoint(),
          new Streak(Arrays.hashCode(reply.body()), 1),
          (last, now) ->
              last.bodyHash() == now.bodyHash()
                  ? new Streak(now.bodyHash(), last.length() + 1)
                  : now);
      keep(request, reply.body(), start.matches("(?is)<(!doctype|html).*"));
    }
  }

  private void keep(PageRequest request, byte[] body, boolean isPage) {
    if (isPage) {
      gavePage.add(request);
    } else if (body.length > 0) {
      dependencies.gaveData(request);
      gaveData.add(request);
      if (dataKept + body.length <= MOST_DATA_KEPT) {
        dataKept += body.length;
        data.add(new String(body, UTF_8));
      }
    }
  }

  /** Takes in what {@code requests.js} has seen since the last look. */
  public void report(JsonNode uses) {
    for (JsonNode use : uses) {
      Url url = Url.parse(use.path("url").asText());
      if (url != null) {
        dependencies.report(url, use);
        if (use.path("unparsed").asBoolean()) {
          unparsed(url);
        }
      }
    }
  }

  private void unparsed(Url url) {
    PageRequest last = null;
    for (PageRequest request : requests) {
      last = !request.isOpen() && request.ask.url().withoutFragment().equals(url) ? request : last;
    }
    // HTTP clients such as axios try every answer as JSON, and take it as text if it is none.
    if (last != null && (!last.accepts("text/plain") || gavePage.contains(last))) {
      last.unusable("the answer was not the JSON that it expected");
    }
  }

  /** Another document takes the page's place. It may be the error page for what has failed. */
  void replacedBy(Url document) {
    dependencies.replacedBy(document);
    for (PageRequest request : requests) {
      request.isStale = true;
      request.endedAt = request.isOpen() ? System.nanoTime() : request.endedAt;
    }
    gaveData.clear();
    gavePage.clear();
  }

  public Stream<PageRequest> all() {
    return requests.stream();
  }

  /** Those with at least this relevance that are open. */
  public Stream<PageRequest> open(Relevance least) {
    return all().filter(request -> request.isOpen() && has(request, least));
  }

  /** Those with at least this relevance that have failed. */
  public Stream<PageRequest> failed(Relevance least) {
    return all().filter(request -> request.failure != null && has(request, least));
  }

  /** The first awaited request for data that was answered with an HTML page, unasked. */
  public @Nullable PageRequest answeredWithPage() {
    return gavePage.stream()
        .filter(each -> !each.accepts("text/html") && !each.endpoint().endsWith(".html"))
        .filter(each -> has(each, Relevance.AWAITED))
        .findFirst()
        .orElse(null);
  }

  /** Whether data that a script of the page waited for has come after this time. */
  public boolean hasDataSince(long time) {
    return gaveData.stream()
        .anyMatch(
            each ->
                each.endedAt > time
                    && each.failure == null
                    && dependencies.byUse(each) == Relevance.AWAITED);
  }

  /** Whether the page has got no data since its latest poll, or did not wait for the latest. */
  public boolean isPolling() {
    return all()
        .filter(request -> request.isPoll || gaveData.contains(request))
        .reduce((earlier, later) -> later)
        .filter(latest -> latest.isPoll || !has(latest, Relevance.AWAITED))
        .isPresent();
  }

  /** Whether a server is still at work on something that the page waits for. */
  public boolean isToldToWait() {
    return unanswered.values().stream().anyMatch(request -> has(request, Relevance.AWAITED));
  }

  /** Whether this text stands in the page's data, as far as that is kept. */
  public boolean dataHolds(String text) {
    return data.stream().anyMatch(body -> body.contains(text));
  }

  public boolean has(PageRequest request, Relevance least) {
    return dependencies.of(request).isAtLeast(least);
  }
}
