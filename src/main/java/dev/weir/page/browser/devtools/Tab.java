package dev.weir.page.browser.devtools;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.fetch.http.Cookies;
import dev.weir.fetch.http.WebStorage;
import dev.weir.url.Url;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import io.netty.handler.codec.http.HttpHeaders;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * A tab in a browser context of its own, which shares no cookies, storage or process with any
 * other. It belongs to one thread at a time, which handles the tab's events whenever it waits.
 *
 * <p>Starting a process costs more than a page does, so a tab is wiped and used again, but only for
 * the pages of one origin.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Most commands need no reply; close() drops those.
public final class Tab implements AutoCloseable {
  /** {@code page.js} calls the functions that the others declare. The page sees none of them. */
  private static final String SCRIPT =
      "(() => {"
          + script("requests.js")
          + script("dom.js")
          + script("lists.js")
          + script("page.js")
          + "})()";

  /** What its pages leave in the process's memory ends with the tab. */
  private static final int MOST_PAGES = 100;

  private static final Duration WIPING = Duration.ofSeconds(3);

  public final DevTools browser;
  public final Url origin;
  public final TabInbox inbox;
  private final Map<Integer, CompletableFuture<JsonNode>> unanswered = new ConcurrentHashMap<>();
  private final CompletableFuture<JsonNode> context;
  private @Nullable String session;
  private String mainFrame = "";
  private BiConsumer<String, JsonNode> listener = (method, event) -> {};

  /** Whether a dialog is answered with OK. */
  public boolean confirms;

  private @Nullable JsonNode storageScript;
  private int pages;
  private int commands;

  /** A document has arrived since the last {@link #navigate}. */
  private boolean arrived;

  /** It has shown another origin or opened a window, whose state {@link #wipe} would not reach. */
  private boolean tainted;

  private volatile boolean crashed;

  /** For the pages of this URL's origin. */
  public Tab(DevTools browser, Url origin) {
    this.browser = browser;
    this.origin = origin;
    inbox = new TabInbox(browser);
    context = browser.send(null, "Target.createBrowserContext", Json.object());
  }

  private static String script(String name) {
    return Uncheck.get(() -> IOUtils.resourceToString("/dev/weir/page/browser/" + name, UTF_8));
  }

  /**
   * Readies it for a page. Every wait from now on ends by the timeout, or when {@code isCancelled}.
   */
  public void begin(
      Duration timeout, BooleanSupplier isCancelled, BiConsumer<String, JsonNode> events) {
    inbox.begin(timeout, isCancelled);
    listener = events;
    confirms = false;
    if (session == null) {
      attach();
    }
  }

  private void attach() {
    inbox.await(context);
    send(null, "Browser.setDownloadBehavior", inContext().put("behavior", "deny"));
    mainFrame =
        inbox
            .await(send(null, "Target.createTarget", inContext().put("url", "about:blank")))
            .path("targetId")
            .asText();
    session =
        inbox
            .await(
                send(
                    null,
                    "Target.attachToTarget",
                    Json.object().put("targetId", mainFrame).put("flatten", true)))
            .path("sessionId")
            .asText();
    browser.listen(session, this::receive);
    tell("Fetch.enable", Json.object());
    tell("Page.enable", Json.object());
    tell(
        "Network.enable",
        Json.object()
            .put("maxTotalBufferSize", 1)
            .put("maxResourceBufferSize", 1)
            .put("maxPostDataSize", 1));
    // The next document inherits only the settings that the blank one has confirmed.
    call("Page.addScriptToEvaluateOnNewDocument", Json.object().put("source", SCRIPT));
  }

  /** False if its process has died while it was spare. For any thread. */
  public boolean isSound() {
    return !crashed;
  }

  public boolean isMainFrame(String frame) {
    return frame.equals(mainFrame);
  }

  /** Returns once the tab shows a new document. */
  public void navigate(String url) {
    arrived = false;
    String refusal =
        call("Page.navigate", Json.object().put("url", url)).path("errorText").asText();
    if (!refusal.isEmpty()) {
      throw RenderException.permanent("the browser will not show the page: " + refusal);
    }
    inbox.waitUntil(() -> arrived);
  }

  /** Ends the page, and deletes all that it has stored. Returns whether the tab is as new. */
  public boolean wipe() {
    if (tainted || ++pages == MOST_PAGES) {
      return false;
    }
    String blank = Objects.requireNonNull(origin.resolve("/" + UUID.randomUUID())).shown();
    try {
      begin(
          WIPING,
          () -> false,
          (method, event) -> {
            if (method.equals("Fetch.requestPaused")) {
              serveOnly(blank, event);
            }
          });
      if (storageScript != null) {
        call(
            "Page.removeScriptToEvaluateOnNewDocument",
            Json.object().set("identifier", storageScript));
        storageScript = null;
      }
      // From a blank document of the same origin, after whatever the page does as it is left.
      navigate(blank);
      JsonNode cleared =
          evaluate("localStorage.clear(); sessionStorage.clear(); name = ''; location.href");
      call(
          "Storage.clearDataForOrigin",
          Json.object()
              .put("origin", blank.substring(0, blank.lastIndexOf('/')))
              .put("storageTypes", "all"));
      call("Page.resetNavigationHistory", Json.object());
      inbox.await(send(null, "Storage.clearCookies", inContext()));
      return !tainted && cleared.path("value").asText().equals(blank);
    } catch (TabInbox.TimedOut | RenderException | DevTools.CommandFailed e) {
      return false;
    }
  }

  private void serveOnly(String blank, JsonNode paused) {
    String id = paused.path("requestId").asText();
    if (paused.at("/request/url").asText().equals(blank)) {
      HttpHeaders headers = new DefaultHttpHeaders().add("Content-Type", "text/html");
      fulfil(id, Network.Reply.of(200, headers, new byte[0]));
    } else {
      refuse(id);
    }
  }

  /** Answers a request that the browser has paused. */
  public void fulfil(String id, Network.Reply reply) {
    send(session, "Fetch.fulfillRequest", ProtocolMessages.fulfil(id, reply))
        .whenComplete(
            (result, thrown) -> {
              if (thrown instanceof DevTools.CommandFailed) {
                inbox.post(() -> refuse(id));
              }
            });
  }

  /** With this reason, a navigation that is refused leaves the page as it is. */
  public void refuse(String id) {
    tell("Fetch.failRequest", Json.object().put("requestId", id).put("errorReason", "Aborted"));
  }

  public void setCookies(List<Cookies.Item> cookies) {
    // One at a time, since the browser refuses all if it refuses one.
    for (Cookies.Item cookie : cookies) {
      ObjectNode parameters = inContext();
      parameters.putArray("cookies").add(ProtocolMessages.cookie(cookie));
      send(null, "Storage.setCookies", parameters);
    }
  }

  /** Fills the storage of the next documents of its origin, until {@link #wipe}. */
  public void setStorage(WebStorage storage) {
    String script =
        """
        (({origin, local, session}) => {
          if (location.origin !== origin) return;
          for (const [store, items] of [[localStorage, local], [sessionStorage, session]]) {
            for (const [key, value] of Object.entries(items)) store.getItem(key) ?? store.setItem(key, value);
          }
        })(%s)"""
            .formatted(storage.json());
    storageScript =
        call("Page.addScriptToEvaluateOnNewDocument", Json.object().put("source", script))
            .get("identifier");
  }

  public List<Cookies.Item> cookies() {
    return inbox
        .await(send(null, "Storage.getCookies", inContext()))
        .path("cookies")
        .valueStream()
        .map(ProtocolMessages::cookie)
        .toList();
  }

  public JsonNode call(String method, ObjectNode parameters) {
    return inbox.await(send(session, method, parameters));
  }

  /** Runs a script in the page, and describes its value. */
  public JsonNode evaluate(String script) {
    return call("Runtime.evaluate", Json.object().put("expression", script)).path("result");
  }

  /** As {@link #call}, with no wait for the reply. */
  public void tell(String method, ObjectNode parameters) {
    send(session, method, parameters);
  }

  private CompletableFuture<JsonNode> send(
      @Nullable String to, String method, ObjectNode parameters) {
    CompletableFuture<JsonNode> reply = browser.send(to, method, parameters);
    int number = ++commands;
    unanswered.put(number, reply);
    reply.whenComplete((result, thrown) -> unanswered.remove(number));
    return reply;
  }

  private void receive(JsonNode event) {
    crashed = crashed || event.path("method").asText().equals("Inspector.targetCrashed");
    inbox.offer(() -> handle(event.path("method").asText(), event.path("params")));
  }

  private void handle(String method, JsonNode event) {
    switch (method) {
      case "Inspector.targetCrashed" ->
          throw RenderException.temporary(
              "the page has crashed, as it does when it takes too much memory");
      case "Target.detachedFromTarget" ->
          throw RenderException.temporary("the page has been closed");
      case DevTools.TOO_LONG ->
          throw RenderException.tooLarge(
              "the page or one of its requests is too large; %s raises the limit"
                  .formatted(Flag.MAX_BODY));
      case "Page.javascriptDialogOpening" ->
          tell(
              "Page.handleJavaScriptDialog",
              Json.object()
                  .put("accept", confirms || event.path("type").asText().equals("beforeunload")));
      case "Page.windowOpen" -> tainted = true;
      case "Page.frameNavigated" -> {
        String url = event.at("/frame/url").asText();
        Url parsed = Url.parse(url);
        tainted |=
            parsed == null ? !url.startsWith("about:") : !parsed.origin().equals(origin.origin());
        arrived |= isMainFrame(event.at("/frame/id").asText());
      }
      default -> {}
    }
    listener.accept(method, event);
  }

  private ObjectNode inContext() {
    return Json.object().set("browserContextId", context.join().get("browserContextId"));
  }

  /** Waits until the page's process is gone, so that the cap on pages is one on processes too. */
  @Override
  public void close() {
    if (session != null) {
      browser.forget(session);
    }
    try {
      browser.send(null, "Target.disposeBrowserContext", inContext()).join();
    } catch (CompletionException e) {
      browser.kill(); // It has died, or can no longer be trusted to have closed the page.
    } finally {
      unanswered.values().forEach(reply -> reply.cancel(false));
    }
  }
}
