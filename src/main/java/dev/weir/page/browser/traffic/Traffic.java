package dev.weir.page.browser.traffic;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Units;
import dev.weir.page.browser.devtools.Network;
import dev.weir.page.browser.devtools.Network.Purpose;
import dev.weir.page.browser.devtools.Network.Reply;
import dev.weir.page.browser.devtools.ProtocolMessages;
import dev.weir.page.browser.devtools.RenderException;
import dev.weir.page.browser.devtools.Tab;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The requests of one tab. It answers each through the page's {@link Network} within a budget, and
 * keeps their {@link RequestLog}. For the tab's thread alone.
 */
public final class Traffic {
  private static final int MOST_REQUESTS = 1000;

  public final RequestLog log;
  public final NetworkEvents events;

  /** An action has made the page try to open a window. */
  public boolean openedWindow;

  private final Tab tab;
  private final Visit visit;

  /** Those that Weir is loading. */
  private final List<Load> loads = new ArrayList<>();

  private final Frames frames = new Frames();

  /** By the order of their requests. */
  private final NavigableMap<Integer, Page.Loaded> loaded = new TreeMap<>();

  private @Nullable Reply document;
  private int requests;
  private long bytes;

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
    events = new NetworkEvents(visit, log, request -> drop(load -> load.request == request));
  }

  /** The response that the page now shows. */
  public Reply document() {
    return Objects.requireNonNullElse(document, visit.document());
  }

  /** What the page's scripts have asked for. Only the bodies that the query reads are kept. */
  public List<Page.Loaded> loaded() {
    return List.copyOf(loaded.values());
  }

  /** Fails a request that holds up the page, so that the page goes on without it. */
  public void abort(PageRequest request) {
    loads.stream().filter(load -> load.request == request).forEach(load -> tab.refuse(load.id));
    drop(load -> load.request == request);
    log.failed(request, RenderException.temporary("no answer came"));
    events.markActive();
  }

  public void handle(String method, JsonNode event) {
    events.handle(method, event);
    switch (method) {
      case "Fetch.requestPaused" -> paused(event);
      case "Page.windowOpen" -> openedWindow |= log.hasActed();
      case "Page.frameNavigated" -> {
        String frame = event.at("/frame/id").asText();
        frames.navigated(frame, Url.parse(event.at("/frame/url").asText()), tab.isMainFrame(frame));
      }
      default -> {}
    }
  }

  private void paused(JsonNode event) {
    String id = event.path("requestId").asText();
    String type = event.path("resourceType").asText();
    String frame = event.path("frameId").asText();
    // A whole browser asks for a page's icon, under the type of data.
    boolean isIcon =
        type.equals("Other") && event.at("/request/headers/Accept").asText().startsWith("image/");
    Purpose purpose =
        ProtocolMessages.purposeOf(isIcon ? "Image" : type, tab.isMainFrame(frame), visit.render());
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
      begin(event, ProtocolMessages.ask(purpose, url, event.path("request"), frames.owners(frame)));
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The outcome goes to the tab's thread.
  private void begin(JsonNode paused, Network.Ask ask) {
    spend(Objects.requireNonNullElse(ask.request().base64(), "").length() / 4 * 3L);
    String networkId = paused.path("networkId").asText();
    String frame = paused.path("frameId").asText();
    Url asked = Objects.requireNonNullElse(events.redirectedFrom(networkId), ask.url());
    PageRequest request = new PageRequest(ask, asked, !tab.isMainFrame(frame));
    events.begun(networkId, request);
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
    load.reply.whenComplete((reply, thrown) -> tab.inbox.post(() -> ended(load, reply, thrown)));
  }

  private void ended(Load load, @Nullable Reply reply, @Nullable Throwable thrown) {
    if (!loads.remove(load)) {
      return;
    }
    events.answered(load.networkId);
    Network.Ask ask = load.request.ask;
    Throwable cause = thrown instanceof CompletionException ? thrown.getCause() : thrown;
    RenderException failure =
        reply != null
            ? reply.failure()
            : cause instanceof RenderException known
                ? known
                : RenderException.temporary(String.valueOf(cause));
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
      if (load.networkId.isEmpty() && ProtocolMessages.lacksCors(ask, reply)) {
        load.request.unusable(ProtocolMessages.REFUSED_BY_CORS);
      }
    }
    if (reply == null) {
      tab.refuse(load.id);
    } else {
      deliver(load, reply);
    }
  }

  /** Notes what the response brings, and gives it to the browser. */
  private void deliver(Load load, Reply reply) {
    Network.Ask ask = load.request.ask;
    spend(reply.body().length);
    boolean content = reply.failure() == null && reply.status() / 100 != 3 && reply.status() != 204;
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
    tab.fulfil(load.id, isCacheable ? notToStore(reply) : reply);
  }

  private static Reply notToStore(Reply reply) {
    return Reply.of(
        reply.status(), reply.headers().copy().set("Cache-Control", "no-store"), reply.body());
  }

  private void spend(long more) {
    bytes += more;
    if (bytes > Network.MOST_BYTES) {
      throw overBudget("loaded more than the limit of " + Units.showSize(Network.MOST_BYTES));
    }
  }

  private static RenderException overBudget(String what) {
    return RenderException.permanent(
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
