package dev.weir.page.browser.traffic;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.event.Units;
import dev.weir.page.browser.devtools.Messages;
import dev.weir.page.browser.devtools.Network;
import dev.weir.page.browser.devtools.Network.Purpose;
import dev.weir.page.browser.devtools.Network.Reply;
import dev.weir.page.browser.devtools.RenderException;
import dev.weir.page.browser.devtools.Tab;
import dev.weir.recipe.query.Render;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one tab. It answers each through the page's {@link Network} within a budget, and
 * keeps their {@link RequestLog}. For the tab's thread alone.
 */
public final class Traffic {
  private static final int MOST_REQUESTS = 1000;

  /**
   * The browser never reports the end of some requests, such as a fetch whose body nobody reads.
   */
  private static final long UNREPORTED_NANOS = TimeUnit.SECONDS.toNanos(1);

  public final RequestLog log;

  /** An action has made the page try to open a window. */
  public boolean openedWindow;

  private final Tab tab;
  private final Visit visit;

  /** Those that Weir is loading. */
  private final List<Load> loads = new ArrayList<>();

  /** For each request that the page has begun and not ended, when there was last news of it. */
  private final Map<String, Long> inBrowser = new HashMap<>();

  /** The latest hop of each request, by its id in the browser. */
  private final Map<String, PageRequest> byNetworkId = new HashMap<>();

  /** The requests for data that the page has begun, by their ids, until they are paused or end. */
  private final Map<String, JsonNode> announced = new HashMap<>();

  private final Frames frames = new Frames();

  /** By the order of their requests. */
  private final NavigableMap<Integer, Page.Loaded> loaded = new TreeMap<>();

  private @Nullable Reply document;
  private int requests;
  private long bytes;
  private long stirredAt = System.nanoTime();

  /** The id is that of the paused request, and the number its place among the page's requests. */
  private record Load(
      String id,
      String networkId,
      String frame,
      int number,
      PageRequest request,
      CompletableFuture<Reply> reply) {}

  public Traffic(Tab tab, Visit visit) {
    this.tab = tab;
    this.visit = visit;
    log = new RequestLog(visit);
  }

  /** The response that the page now shows. */
  public Reply document() {
    return Objects.requireNonNullElse(document, visit.document());
  }

  /** What the page's scripts have asked for. Only the bodies that the query reads are kept. */
  public List<Page.Loaded> loaded() {
    return List.copyOf(loaded.values());
  }

  /** When a request last began or ended. */
  public long stirredAt() {
    return stirredAt;
  }

  /** Whether the browser is still taking in a response, or about to make a request. */
  public boolean isDelivering() {
    long now = System.nanoTime();
    inBrowser.values().removeIf(news -> now - news > UNREPORTED_NANOS);
    return !inBrowser.isEmpty();
  }

  /** Fails a request that holds up the page, so that the page goes on without it. */
  public void abort(PageRequest request) {
    loads.stream().filter(load -> load.request == request).forEach(load -> tab.refuse(load.id));
    drop(load -> load.request == request);
    log.failed(request, new RenderException(RenderException.Remedy.RETRY, "no answer came"));
    stir();
  }

  public void handle(String method, JsonNode event) {
    String id = event.path("requestId").asText();
    switch (method) {
      case "Fetch.requestPaused" -> paused(event);
      case "Network.requestWillBeSent" -> {
        String type = event.path("type").asText();
        PageRequest known = byNetworkId.get(id);
        if (purposeOf(type, "") != null && (known == null || !known.isOpen())) {
          inBrowser.put(id, stir());
        }
        if (type.equals("Script")) {
          log.dependencies.initiated(Url.parse(event.at("/request/url").asText()), caller(event));
        } else if (known == null && type.matches("XHR|Fetch")) {
          announced.put(id, event.path("request"));
        }
      }
      case "Network.loadingFinished", "Network.loadingFailed" -> {
        if (inBrowser.remove(id) != null) {
          stir();
        }
        PageRequest request = byNetworkId.get(id);
        JsonNode unpaused = announced.remove(id);
        if (request != null && event.has("errorText")) {
          failedInBrowser(request, event);
        } else if (unpaused != null && event.has("corsErrorStatus")) {
          unsent(unpaused, Messages.REFUSED_BY_CORS);
        }
      }
      case "Network.webSocketCreated" -> socket(event);
      case "Page.windowOpen" -> openedWindow |= log.hasActed();
      case "Page.frameRequestedNavigation" -> inBrowser.put("navigation", stir());
      case "Page.frameNavigated" -> {
        inBrowser.remove("navigation");
        String frame = event.at("/frame/id").asText();
        frames.navigated(frame, Url.parse(event.at("/frame/url").asText()), tab.isMainFrame(frame));
      }
      default -> {}
    }
  }

  private static @Nullable Url caller(JsonNode event) {
    return Url.parse(event.at("/initiator/stack/callFrames/0/url").asText());
  }

  private void failedInBrowser(PageRequest request, JsonNode event) {
    if (request.isOpen()) {
      drop(load -> load.request == request);
      log.abandoned(request);
      request.isStale |= request.purpose() == Purpose.PAGE;
      stir();
    } else if (event.has("corsErrorStatus")) {
      request.unusable(Messages.REFUSED_BY_CORS);
    } else if (!event.path("canceled").asBoolean() && request.purpose() != Purpose.PAGE) {
      request.unusable("the browser refused the answer: " + event.path("errorText").asText());
    }
  }

  private void socket(JsonNode event) {
    String url = event.path("url").asText().replaceFirst("^ws", "http");
    log.dependencies.initiated(Url.parse(url), caller(event));
    unsent(Json.object().put("method", "GET").put("url", url), "Weir opens no WebSocket");
  }

  /** Logs a request that has failed before it reached Weir, as after a refused preflight. */
  private void unsent(JsonNode sent, String cause) {
    Url url = Url.parse(sent.path("url").asText());
    if (url != null && !visit.render().blocks(url)) {
      PageRequest request =
          new PageRequest(Messages.ask(Purpose.DATA, url, sent, Set.of()), url, false);
      log.begun(request);
      request.endedAt = request.begunAt;
      request.unusable(cause);
    }
  }

  private long stir() {
    stirredAt = System.nanoTime();
    return stirredAt;
  }

  /** Null for what is never loaded, such as beacons and prefetches. */
  private @Nullable Purpose purposeOf(String type, String frame) {
    return switch (type) {
      case "Document" -> tab.isMainFrame(frame) ? Purpose.PAGE : Purpose.FRAME;
      case "Script" -> Purpose.SCRIPT;
      case "Stylesheet" -> Purpose.STYLE;
      case "XHR", "Fetch", "EventSource", "Preflight", "Other" -> Purpose.DATA;
      case "Image" -> extra(Render.Extra.IMAGES);
      case "Media", "TextTrack" -> extra(Render.Extra.MEDIA);
      case "Font" -> extra(Render.Extra.FONTS);
      default -> null;
    };
  }

  private @Nullable Purpose extra(Render.Extra kind) {
    return visit.render().load().contains(kind) ? Purpose.EXTRA : null;
  }

  private void paused(JsonNode event) {
    String id = event.path("requestId").asText();
    String type = event.path("resourceType").asText();
    String frame = event.path("frameId").asText();
    // A whole browser asks for a page's icon, under the type of data.
    boolean isIcon =
        type.equals("Other") && event.at("/request/headers/Accept").asText().startsWith("image/");
    Purpose purpose = purposeOf(isIcon ? "Image" : type, frame);
    Url url = Url.parse(event.at("/request/url").asText());
    if (purpose == Purpose.PAGE && document == null) {
      document = visit.document();
      frames.expect(frame, visit.url());
      tab.fulfil(id, document);
    } else if (purpose == null || url == null || url.isFile() || visit.render().blocks(url)) {
      tab.refuse(id);
    } else if (++requests > MOST_REQUESTS) {
      throw overBudget("made more than the limit of 1,000 requests");
    } else {
      begin(event, Messages.ask(purpose, url, event.path("request"), frames.owners(frame)));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the tab's thread.
  private void begin(JsonNode paused, Network.Ask ask) {
    spend(Objects.requireNonNullElse(ask.request().base64(), "").length() / 4 * 3L);
    String networkId = paused.path("networkId").asText();
    String frame = paused.path("frameId").asText();
    PageRequest redirected = byNetworkId.get(networkId);
    PageRequest request =
        new PageRequest(
            ask, redirected == null ? ask.url() : redirected.asked, !tab.isMainFrame(frame));
    if (!networkId.isEmpty()) {
      byNetworkId.put(networkId, request);
    }
    inBrowser.remove(networkId);
    announced.remove(networkId);
    stir();
    log.begun(request);
    Load load =
        new Load(
            paused.path("requestId").asText(),
            networkId,
            frame,
            requests,
            request,
            visit.network().load(ask, () -> request.sentAt = System.nanoTime()));
    loads.add(load);
    load.reply.whenComplete((reply, thrown) -> tab.post(() -> ended(load, reply, thrown)));
  }

  private void ended(Load load, @Nullable Reply reply, @Nullable Throwable thrown) {
    if (!loads.remove(load)) {
      return;
    }
    inBrowser.put(load.networkId, stir());
    Network.Ask ask = load.request.ask;
    Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    RenderException failure =
        reply != null
            ? reply.failure()
            : cause instanceof RenderException known
                ? known
                : new RenderException(RenderException.Remedy.RETRY, String.valueOf(cause));
    if (failure != null && ask.purpose() == Purpose.PAGE) {
      throw new RenderException(
          failure.reason(),
          failure.status(),
          failure.remedy(),
          "the page went on to " + load.request.shown() + ", but " + failure.getMessage());
    }
    if (failure != null) {
      log.failed(load.request, failure);
    } else if (reply != null) {
      log.succeeded(load.request, reply);
      // The browser tells only a worker's own session what it has kept from that worker.
      if (load.networkId.isEmpty() && Messages.lacksCors(ask, reply)) {
        load.request.unusable(Messages.REFUSED_BY_CORS);
      }
    }
    if (reply == null) {
      tab.refuse(load.id);
      return;
    }
    spend(reply.body().length);
    boolean content = failure == null && reply.status() / 100 != 3 && reply.status() != 204;
    if (content && ask.purpose() == Purpose.PAGE) {
      document = reply;
      drop(other -> true);
      log.replacedBy(ask.url());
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

  public void close() {
    drop(load -> true);
  }
}
