package dev.weir.page.browser.traffic;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Json;
import dev.weir.page.browser.devtools.Network.Purpose;
import dev.weir.page.browser.devtools.ProtocolMessages;
import dev.weir.url.Url;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Follows what the browser itself reports of a page's requests. That tells whether it is still busy
 * with one, and shows the failures that Weir does not meet itself, as by the rules of CORS. For the
 * tab's thread alone.
 */
public final class NetworkEvents {
  /**
   * The browser never reports the end of some requests, such as a fetch whose body nobody reads.
   */
  private static final long UNREPORTED_NANOS = TimeUnit.SECONDS.toNanos(1);

  /** For each request that the page has begun and not ended, when there was last news of it. */
  private final Map<String, Long> inBrowser = new HashMap<>();

  /** The latest hop of each request, by its id in the browser. */
  private final Map<String, PageRequest> byNetworkId = new HashMap<>();

  /** The requests for data that the page has begun, by their ids, until they are paused or end. */
  private final Map<String, JsonNode> announced = new HashMap<>();

  private long activeAt = System.nanoTime();

  private final Visit visit;
  private final RequestLog log;
  private final Consumer<PageRequest> stopLoading;

  /** {@code stopLoading} gets each request that the page gives up while Weir is loading it. */
  NetworkEvents(Visit visit, RequestLog log, Consumer<PageRequest> stopLoading) {
    this.visit = visit;
    this.log = log;
    this.stopLoading = stopLoading;
  }

  /** The URL that the page asked for, if the request with this id is a redirect's next hop. */
  @Nullable Url redirectedFrom(String networkId) {
    PageRequest earlier = byNetworkId.get(networkId);
    return earlier == null ? null : earlier.asked;
  }

  /** Weir has begun to load the request. */
  void begun(String networkId, PageRequest request) {
    if (!networkId.isEmpty()) {
      byNetworkId.put(networkId, request);
    }
    inBrowser.remove(networkId);
    announced.remove(networkId);
    markActive();
  }

  /** Weir is handing the outcome of the request to the browser. */
  void answered(String networkId) {
    inBrowser.put(networkId, markActive());
  }

  void handle(String method, JsonNode event) {
    String id = event.path("requestId").asText();
    switch (method) {
      case "Network.requestWillBeSent" -> {
        String type = event.path("type").asText();
        PageRequest known = byNetworkId.get(id);
        if (ProtocolMessages.purposeOf(type, false, visit.render()) != null
            && (known == null || !known.isOpen())) {
          inBrowser.put(id, markActive());
        }
        if (type.equals("Script")) {
          log.dependencies.initiated(Url.parse(event.at("/request/url").asText()), caller(event));
        } else if (known == null && type.matches("XHR|Fetch")) {
          announced.put(id, event.path("request"));
        }
      }
      case "Network.loadingFinished", "Network.loadingFailed" -> {
        if (inBrowser.remove(id) != null) {
          markActive();
        }
        PageRequest request = byNetworkId.get(id);
        JsonNode unpaused = announced.remove(id);
        if (request != null && event.has("errorText")) {
          failedInBrowser(request, event);
        } else if (unpaused != null && event.has("corsErrorStatus")) {
          unsent(unpaused, ProtocolMessages.REFUSED_BY_CORS);
        }
      }
      case "Network.webSocketCreated" -> socket(event);
      case "Page.frameRequestedNavigation" -> inBrowser.put("navigation", markActive());
      case "Page.frameNavigated" -> inBrowser.remove("navigation");
      default -> {}
    }
  }

  /** When a request last began or ended. */
  public long activeAt() {
    return activeAt;
  }

  /** Whether the browser is still taking in a response, or about to make a request. */
  public boolean isDelivering() {
    long now = System.nanoTime();
    inBrowser.values().removeIf(news -> now - news > UNREPORTED_NANOS);
    return !inBrowser.isEmpty();
  }

  long markActive() {
    activeAt = System.nanoTime();
    return activeAt;
  }

  private static @Nullable Url caller(JsonNode event) {
    return Url.parse(event.at("/initiator/stack/callFrames/0/url").asText());
  }

  private void failedInBrowser(PageRequest request, JsonNode event) {
    if (request.isOpen()) {
      stopLoading.accept(request);
      log.abandoned(request);
      request.isStale |= request.purpose() == Purpose.PAGE;
      markActive();
    } else if (event.has("corsErrorStatus")) {
      request.unusable(ProtocolMessages.REFUSED_BY_CORS);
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
          new PageRequest(ProtocolMessages.ask(Purpose.DATA, url, sent, Set.of()), url, false);
      log.begun(request);
      request.endedAt = request.begunAt;
      request.unusable(cause);
    }
  }
}
