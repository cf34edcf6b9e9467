package dev.weir.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.DomReader;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.event.UserObject;
import dev.weir.fetch.http.Cookies;
import dev.weir.url.Url;
import dev.weir.value.Page;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/**
 * One page in a browser context of its own, which shares no cookies, storage or process with any
 * other. It belongs to one thread, which handles the page's events whenever it waits.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Most commands need no reply; close() drops those.
final class Tab implements AutoCloseable {
  private static final String SCRIPT =
      Uncheck.get(() -> IOUtils.resourceToString("/dev/weir/browser/page.js", UTF_8));

  /** How soon a cancel, or the browser's death, is noticed. */
  private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private static final int MOST_WAITING_EVENTS = 20_000;

  final Traffic traffic;
  private final DevTools browser;
  private final Visit visit;
  private final long maxBody;
  private final long deadline;
  private final BlockingQueue<Runnable> inbox = new LinkedBlockingQueue<>();
  private final Set<CompletableFuture<JsonNode>> unanswered = ConcurrentHashMap.newKeySet();
  private @Nullable CompletableFuture<JsonNode> context;
  private @Nullable String session;
  private @Nullable Snapshot last;

  /** It has been inside the page's script since then; 0 while it is not. */
  private long askedAt;

  private boolean navigated;
  private volatile boolean flooded;

  /** The time for the page is over. */
  static final class Late extends RuntimeException {
    /** The page had stopped answering. */
    final boolean hung;

    Late(boolean hung) {
      super(null, null, false, false);
      this.hung = hung;
    }
  }

  /**
   * The page at one moment.
   *
   * @param dom the same array for as long as the DOM stays the same
   * @param nextWork the time until a timer of the page fires; zero if the page is busy
   * @param error the first that one of its scripts has thrown
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never changed.
  record Snapshot(Page page, byte[] dom, int elements, Duration nextWork, @Nullable String error) {
    boolean showsSameAs(@Nullable Snapshot other) {
      return other != null
          && Arrays.equals(dom, other.dom)
          && page.finalUrl().equals(other.page.finalUrl())
          && Objects.equals(page.loaded(), other.page.loaded());
    }
  }

  Tab(DevTools browser, Visit visit, long maxBody) {
    this.browser = browser;
    this.visit = visit;
    this.maxBody = maxBody;
    deadline = System.nanoTime() + visit.timeout().toNanos();
    traffic = new Traffic(this, visit);
  }

  /** Returns once the browser shows the page's document. */
  void open() {
    context = browser.send(null, "Target.createBrowserContext", Json.object());
    await(context);
    send(null, "Browser.setDownloadBehavior", inContext().put("behavior", "deny"));
    setCookies(visit.cookies().items());
    String target =
        await(send(null, "Target.createTarget", inContext().put("url", "about:blank")))
            .path("targetId")
            .asText();
    session =
        await(
                send(
                    null,
                    "Target.attachToTarget",
                    Json.object().put("targetId", target).put("flatten", true)))
            .path("sessionId")
            .asText();
    browser.listen(session, this::receive);
    traffic.mainFrame = target;
    tell("Fetch.enable", Json.object());
    tell("Page.enable", Json.object());
    tell(
        "Network.enable",
        Json.object()
            .put("maxTotalBufferSize", 1)
            .put("maxResourceBufferSize", 1)
            .put("maxPostDataSize", 1));
    tell("Emulation.setUserAgentOverride", Json.object().put("userAgent", visit.userAgent()));
    // The next document inherits only the settings that the blank one has confirmed.
    call("Page.addScriptToEvaluateOnNewDocument", Json.object().put("source", SCRIPT));
    String refusal =
        call("Page.navigate", Json.object().put("url", visit.url().shown()))
            .path("errorText")
            .asText();
    if (!refusal.isEmpty()) {
      throw new RenderException(
          RenderException.Remedy.NONE, "the browser will not show the page: " + refusal);
    }
    waitWhile(() -> !navigated, visit.timeout());
  }

  /** The page as it is once it has drawn a frame; null if it is being replaced by another. */
  @Nullable Snapshot look() {
    askedAt = System.nanoTime();
    JsonNode state = use("look", Json.MAPPER.createArrayNode().add(maxBody));
    askedAt = 0;
    if (state == null) {
      return null;
    } else if (state.has("tooLarge")) {
      throw new RenderException(
          Reason.TOO_LARGE,
          0,
          RenderException.Remedy.NONE,
          state.get("tooLarge").asText().equals("depth")
              ? "the page's DOM nests deeper than the limit of 1,000 levels"
              : "the page's DOM is larger than the limit of "
                  + Units.showSize(maxBody)
                  + "; --max-body raises it");
    }
    Url url = Url.parse(state.path("url").asText());
    if (url == null || url.isFile()) {
      throw new RenderException(
          RenderException.Remedy.NONE,
          "the page has sent the browser to " + UserObject.shorten(state.path("url").asText()));
    }
    Network.Reply document = traffic.document();
    Page page =
        new Page(
            visit.link(),
            url,
            DomReader.TYPE,
            document.status(),
            document.headers()::getAll,
            null,
            traffic.loaded());
    last =
        new Snapshot(
            page,
            state.hasNonNull("dom") || last == null
                ? state.path("dom").asText().getBytes(UTF_8)
                : last.dom(),
            state.path("elements").asInt(),
            Duration.ofMillis(state.path("nextWork").asLong()),
            state.path("error").textValue());
    return last;
  }

  /**
   * Calls a function of {@code page.js}. The arguments travel as data, never within a script. Null
   * if the document was replaced meanwhile.
   */
  @Nullable JsonNode use(String tool, ArrayNode arguments) {
    JsonNode reply;
    try {
      JsonNode tools =
          call("Runtime.evaluate", Json.object().put("expression", "window.__weir")).path("result");
      if (!tools.has("objectId")) {
        throw new RenderException(
            RenderException.Remedy.NONE, "the browser shows no document that scripts can run in");
      }
      ObjectNode call =
          Json.object()
              .put("objectId", tools.get("objectId").asText())
              .put(
                  "functionDeclaration",
                  "function (tool, values) { return this[tool](...values); }")
              .put("awaitPromise", true)
              .put("returnByValue", true);
      call.putArray("arguments")
          .add(Json.object().put("value", tool))
          .add(Json.object().set("value", arguments));
      reply = call("Runtime.callFunctionOn", call);
    } catch (DevTools.Refused replaced) {
      return null;
    }
    if (reply.has("exceptionDetails")) {
      throw new RenderException(
          RenderException.Remedy.NONE,
          "the page's scripts keep Weir from reading it: "
              + UserObject.shorten(
                  reply
                      .at("/exceptionDetails/exception/description")
                      .asText()
                      .lines()
                      .findFirst()
                      .orElse("")));
    }
    return reply.path("result").path("value");
  }

  void setCookies(List<Cookies.Item> cookies) {
    // One at a time, since the browser refuses all if it refuses one.
    for (Cookies.Item cookie : cookies) {
      ObjectNode parameters = inContext();
      parameters.putArray("cookies").add(Messages.cookie(cookie));
      send(null, "Storage.setCookies", parameters);
    }
  }

  List<Cookies.Item> cookies() {
    return await(send(null, "Storage.getCookies", inContext()))
        .path("cookies")
        .valueStream()
        .map(Messages::cookie)
        .toList();
  }

  JsonNode call(String method, ObjectNode parameters) {
    return await(send(session, method, parameters));
  }

  /** As {@link #call}, with no wait for the reply. */
  void tell(String method, ObjectNode parameters) {
    send(session, method, parameters);
  }

  /** As {@link #tell}, and runs {@code otherwise} if the browser refuses. */
  void tell(String method, ObjectNode parameters, Runnable otherwise) {
    send(session, method, parameters)
        .whenComplete(
            (result, thrown) -> {
              if (thrown instanceof DevTools.Refused) {
                post(otherwise);
              }
            });
  }

  /** Has the tab's own thread run this. For any thread. */
  void post(Runnable job) {
    inbox.add(job);
  }

  /** Handles events while the condition holds, but no longer than this. */
  void waitWhile(BooleanSupplier condition, Duration longest) {
    long end = System.nanoTime() + longest.toNanos();
    while (condition.getAsBoolean() && System.nanoTime() < end) {
      handleEvents(end);
    }
  }

  /** The time until the page's timeout. */
  Duration timeLeft() {
    return Duration.ofNanos(deadline - System.nanoTime());
  }

  private CompletableFuture<JsonNode> send(
      @Nullable String to, String method, ObjectNode parameters) {
    CompletableFuture<JsonNode> reply = browser.send(to, method, parameters);
    unanswered.add(reply);
    reply.whenComplete((result, thrown) -> unanswered.remove(reply));
    return reply;
  }

  /** Returns once the events that came before the reply are handled too. */
  private JsonNode await(CompletableFuture<JsonNode> reply) {
    AtomicBoolean reached = new AtomicBoolean();
    reply.whenComplete((result, thrown) -> post(() -> reached.set(true)));
    while (!reached.get()) {
      handleEvents(deadline);
    }
    try {
      return reply.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
  }

  private void handleEvents(long until) {
    long now = System.nanoTime();
    if (visit.cancelled().getAsBoolean()) {
      throw new CancellationException();
    } else if (browser.hasEnded()) {
      throw DevTools.died();
    } else if (flooded) {
      throw new RenderException(
          RenderException.Remedy.NONE, "the page starts requests faster than they can be refused");
    } else if (now >= deadline) {
      throw new Late(askedAt != 0 && now - askedAt > visit.timeout().toNanos() / 4);
    }
    try {
      Runnable job =
          inbox.poll(Math.min(CHECK_NANOS, Math.min(until, deadline) - now), TimeUnit.NANOSECONDS);
      if (job != null) {
        job.run();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }

  private void receive(JsonNode event) {
    flooded = flooded || inbox.size() > MOST_WAITING_EVENTS;
    if (!flooded) {
      post(() -> handle(event.path("method").asText(), event.path("params")));
    }
  }

  private void handle(String method, JsonNode event) {
    navigated |= method.equals("Page.frameNavigated");
    switch (method) {
      case "Inspector.targetCrashed" ->
          throw new RenderException(
              RenderException.Remedy.RETRY,
              "the page has crashed, as it does when it takes too much memory");
      case "Target.detachedFromTarget" ->
          throw new RenderException(RenderException.Remedy.RETRY, "the page has been closed");
      case DevTools.TOO_LONG ->
          throw new RenderException(
              Reason.TOO_LARGE,
              0,
              RenderException.Remedy.NONE,
              "the page or one of its requests is too large; --max-body raises the limit");
      // A question is declined, but the page may be left.
      case "Page.javascriptDialogOpening" ->
          tell(
              "Page.handleJavaScriptDialog",
              Json.object().put("accept", event.path("type").asText().equals("beforeunload")));
      default -> traffic.handle(method, event);
    }
  }

  private ObjectNode inContext() {
    return Json.object()
        .set("browserContextId", Objects.requireNonNull(context).join().get("browserContextId"));
  }

  /** Waits until the page's process is gone, so that the cap on pages is one on processes too. */
  @Override
  public void close() {
    traffic.close();
    if (session != null) {
      browser.forget(session);
    }
    try {
      if (context != null) {
        browser.send(null, "Target.disposeBrowserContext", inContext()).join();
      }
    } catch (CompletionException e) {
      browser.kill(); // It has died, or can no longer be trusted to have closed the page.
    } finally {
      unanswered.forEach(reply -> reply.cancel(false));
    }
  }
}
