package dev.weir.browser;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.browser.Network.Purpose;
import dev.weir.browser.Network.Reply;
import dev.weir.event.Units;
import dev.weir.query.Render;
import dev.weir.url.Url;
import dev.weir.value.Page;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one tab. It answers each through the page's {@link Network} within a budget, and
 * knows which are still under way. For the tab's thread alone.
 */
final class Traffic {
  private static final int MOST_REQUESTS = 1000;

  /** A page that ends a request this late has lost patience, and not just interest. */
  private static final long IMPATIENT_NANOS = TimeUnit.SECONDS.toNanos(1);

  /**
   * The browser never reports the end of some requests, such as a fetch whose body nobody reads.
   */
  private static final long UNREPORTED_NANOS = TimeUnit.SECONDS.toNanos(1);

  final Mishaps mishaps;

  private final Tab tab;
  private final Visit visit;

  /** Those that Weir is loading. */
  private final List<Load> loads = new ArrayList<>();

  /** For each request that the page has begun and not ended, when there was last news of it. */
  private final Map<String, Long> inBrowser = new HashMap<>();

  /** The URL of each request for a script or data, by its id in the browser. */
  private final Map<String, Url> asked = new HashMap<>();

  private final Frames frames = new Frames();
  private final Set<String> endpoints = new HashSet<>();

  /** The endpoints that have kept a request waiting, and so are taken for long polls. */
  private final Set<String> polled = new HashSet<>();

  /** By the order of their requests. */
  private final NavigableMap<Integer, Page.Loaded> loaded = new TreeMap<>();

  private @Nullable Reply document;
  private int requests;
  private long bytes;
  private long stirredAt = System.nanoTime();
  private long newEndpointAt = stirredAt;

  private static final class Load {
    final String id;
    final String networkId;
    final String frame;
    final int number;
    final Network.Ask ask;
    final long begunAt = System.nanoTime();
    CompletableFuture<Reply> reply = new CompletableFuture<>();

    /** 0 while it waits for its turn. */
    volatile long sentAt;

    Load(JsonNode paused, int number, Network.Ask ask) {
      this.id = paused.path("requestId").asText();
      this.networkId = paused.path("networkId").asText();
      this.frame = paused.path("frameId").asText();
      this.number = number;
      this.ask = ask;
    }
  }

  Traffic(Tab tab, Visit visit) {
    this.tab = tab;
    this.visit = visit;
    mishaps = new Mishaps(visit);
  }

  /** The response that the page now shows. */
  Reply document() {
    return Objects.requireNonNullElse(document, visit.document());
  }

  /** What the page's scripts have asked for. Only the bodies that the query reads are kept. */
  List<Page.Loaded> loaded() {
    return List.copyOf(loaded.values());
  }

  /** When a request last began or ended. */
  long stirredAt() {
    return stirredAt;
  }

  /** When the page last asked for something that it had not asked for before. */
  long newEndpointAt() {
    return newEndpointAt;
  }

  boolean isBusy() {
    long now = System.nanoTime();
    inBrowser.values().removeIf(news -> now - news > UNREPORTED_NANOS);
    return !inBrowser.isEmpty() || awaited().findAny().isPresent();
  }

  /**
   * Whether a request from before {@code begunBy} is worth waiting for. One that has outlasted the
   * patience is given up, and so are later ones to its endpoint.
   */
  boolean awaits(long begunBy, long patience) {
    long now = System.nanoTime();
    for (Load load : awaited().toList()) {
      // What the page depends on is not to blame for its wait for a slot.
      boolean outlasted =
          mishaps.matters(load.ask)
              ? !mishaps.acted
                  && load.ask.purpose() != Purpose.PAGE
                  && load.sentAt != 0
                  && now - load.sentAt > patience
              : patience != Patience.EVER && now - load.begunAt > patience / 2;
      if (outlasted) {
        polled.add(load.ask.url().endpoint());
      }
    }
    return awaited().anyMatch(load -> load.begunAt < begunBy || load.ask.purpose() == Purpose.PAGE);
  }

  private Stream<Load> awaited() {
    return loads.stream().filter(load -> !isPolled(load));
  }

  private boolean isPolled(Load load) {
    return polled.contains(load.ask.url().endpoint());
  }

  /** A request that the page depends on, and that has been given up. */
  Optional<Url> givenUp() {
    return loads.stream()
        .filter(load -> isPolled(load) && mishaps.matters(load.ask))
        .map(load -> load.ask.url())
        .findFirst();
  }

  /** The oldest request that has been open for a good part of the page's time. */
  Optional<Url> stuck() {
    long now = System.nanoTime();
    return loads.stream()
        .filter(
            load ->
                now - load.begunAt > visit.timeout().toNanos() / 4
                    && (mishaps.matters(load.ask) || !isPolled(load)))
        .map(load -> load.ask.url())
        .findFirst();
  }

  void handle(String method, JsonNode event) {
    String id = event.path("requestId").asText();
    switch (method) {
      case "Fetch.requestPaused" -> paused(event);
      case "Network.requestWillBeSent" -> {
        if (purposeOf(event.path("type").asText(), "") != null) {
          inBrowser.put(id, stir());
        }
      }
      case "Network.loadingFinished", "Network.loadingFailed" -> {
        if (inBrowser.remove(id) != null) {
          stir();
        }
        if (event.path("canceled").asBoolean()) {
          loads.stream()
              .filter(
                  load ->
                      load.networkId.equals(id)
                          && System.nanoTime() - load.begunAt > IMPATIENT_NANOS)
              .forEach(load -> mishaps.abandoned(load.ask));
          drop(load -> load.networkId.equals(id));
        } else if (event.has("corsErrorStatus") && asked.containsKey(id)) {
          mishaps.unusable(asked.get(id), "the browser refused the answer, by the rules of CORS");
        }
      }
      case "Network.webSocketCreated" -> {
        Url url = Url.parse(event.path("url").asText().replaceFirst("^ws", "http"));
        if (url != null) {
          mishaps.unusable(url, "Weir opens no WebSocket");
        }
      }
      case "Page.windowOpen" -> mishaps.windowOpened();
      case "Page.frameRequestedNavigation" -> inBrowser.put("navigation", stir());
      case "Page.frameNavigated" -> {
        inBrowser.remove("navigation");
        String frame = event.at("/frame/id").asText();
        frames.navigated(frame, Url.parse(event.at("/frame/url").asText()), tab.isMainFrame(frame));
      }
      default -> {}
    }
  }

  private long stir() {
    stirredAt = System.nanoTime();
    return stirredAt;
  }

  /** Null for what is never loaded, such as beacons, prefetches and event streams. */
  private @Nullable Purpose purposeOf(String type, String frame) {
    return switch (type) {
      case "Document" -> tab.isMainFrame(frame) ? Purpose.PAGE : Purpose.FRAME;
      case "Script" -> Purpose.SCRIPT;
      case "Stylesheet" -> Purpose.STYLE;
      case "XHR", "Fetch", "Preflight", "Other" -> Purpose.DATA;
      case "Image" -> extra(Render.Extra.IMAGES);
      case "Media", "TextTrack" -> extra(Render.Extra.MEDIA);
      case "Font" -> extra(Render.Extra.FONTS);
      default -> null;
    };
  }

  private @Nullable Purpose extra(Render.Extra kind) {
    return visit.render().load().contains(kind) ? Purpose.EXTRA : null;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the tab's thread.
  private void paused(JsonNode event) {
    String id = event.path("requestId").asText();
    String type = event.path("resourceType").asText();
    String frame = event.path("frameId").asText();
    Purpose purpose = purposeOf(type, frame);
    Url url = Url.parse(event.at("/request/url").asText());
    if (purpose == Purpose.PAGE && document == null) {
      document = visit.document();
      frames.expect(frame, visit.url());
      tab.fulfil(id, document);
    } else if (purpose == null || url == null || url.isFile() || visit.render().blocks(url)) {
      if (type.equals("EventSource") && url != null) {
        mishaps.unusable(url, "Weir opens no event stream");
      }
      tab.refuse(id);
    } else if (++requests > MOST_REQUESTS) {
      throw overBudget("made more than the limit of 1,000 requests");
    } else {
      Load load =
          new Load(
              event,
              requests,
              Messages.ask(purpose, url, event.path("request"), frames.owners(frame)));
      if (purpose == Purpose.SCRIPT || purpose == Purpose.DATA) {
        asked.put(load.networkId, url);
      }
      spend(Objects.requireNonNullElse(load.ask.request().base64(), "").length() / 4 * 3L);
      stir();
      if (endpoints.add(url.endpoint()) && mishaps.matters(load.ask)) {
        newEndpointAt = load.begunAt;
      }
      loads.add(load);
      load.reply = visit.network().load(load.ask, () -> load.sentAt = System.nanoTime());
      load.reply.whenComplete((reply, thrown) -> tab.post(() -> ended(load, reply, thrown)));
    }
  }

  private void ended(Load load, @Nullable Reply reply, @Nullable Throwable thrown) {
    if (!loads.remove(load)) {
      return;
    }
    inBrowser.put(load.networkId, stir());
    Network.Ask ask = load.ask;
    RenderException failure =
        reply != null
            ? reply.failure()
            : thrown instanceof RenderException known
                ? known
                : new RenderException(RenderException.Remedy.RETRY, String.valueOf(thrown));
    if (failure != null && ask.purpose() == Purpose.PAGE) {
      throw new RenderException(
          failure.reason(),
          failure.status(),
          failure.remedy(),
          "the page went on to " + Mishaps.shown(ask.url()) + ", but " + failure.getMessage());
    }
    mishaps.ended(ask, failure);
    if (reply == null) {
      tab.refuse(load.id);
      return;
    }
    spend(reply.body().length);
    boolean content = failure == null && reply.status() / 100 != 3 && reply.status() != 204;
    if (content && ask.purpose() == Purpose.PAGE) {
      document = reply;
      drop(other -> true);
      mishaps.replacedBy(ask.url());
    } else if (content && !ask.request().method().equals("OPTIONS")) {
      byte[] body = visit.query().readsResponse(ask.url()) ? reply.body() : new byte[0];
      if (body.length > 0 || ask.purpose() == Purpose.DATA) {
        loaded.put(
            load.number, new Page.Loaded(ask.url(), reply.headers().get("Content-Type"), body));
      }
    }
    boolean isDocument = ask.purpose() == Purpose.PAGE || ask.purpose() == Purpose.FRAME;
    if (isDocument && reply.status() != 204) {
      frames.expect(load.frame, ask.url());
    } else if (isDocument) {
      frames.expectNothing(load.frame);
    }
    tab.setCookies(reply.cookies());
    // The browser's own cache would carry a script that is meant for one job over to the next.
    boolean isCacheable = ask.purpose() != Purpose.PAGE && ask.purpose() != Purpose.DATA;
    tab.fulfil(
        load.id,
        isCacheable
            ? Reply.of(
                reply.status(),
                reply.headers().copy().set("Cache-Control", "no-store"),
                reply.body())
            : reply);
  }

  private void spend(long more) {
    bytes += more;
    if (bytes > Network.MOST_BYTES) {
      throw overBudget("loaded more than the limit of " + Units.showSize(Network.MOST_BYTES));
    }
  }

  private static RenderException overBudget(String what) {
    return new RenderException(
        RenderException.Remedy.NONE,
        "the page has " + what + "; leave some out with render.block, or end a list with repeat");
  }

  private void drop(Predicate<Load> which) {
    for (Load load : loads.stream().filter(which).toList()) {
      loads.remove(load);
      load.reply.cancel(false);
    }
  }

  void close() {
    drop(load -> true);
  }
}
