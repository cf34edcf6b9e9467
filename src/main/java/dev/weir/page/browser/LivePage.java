package dev.weir.page.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.DomReader;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.event.Units;
import dev.weir.event.UserObject;
import dev.weir.page.browser.devtools.BrowserHtml;
import dev.weir.page.browser.devtools.DevTools;
import dev.weir.page.browser.devtools.Network;
import dev.weir.page.browser.devtools.RenderException;
import dev.weir.page.browser.devtools.Tab;
import dev.weir.page.browser.traffic.Traffic;
import dev.weir.page.browser.traffic.Visit;
import dev.weir.recipe.extract.AnswerSoFar;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;
import java.time.Duration;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One page while a tab shows it. It is read and worked through {@code page.js}. For the tab's
 * thread alone.
 */
final class LivePage {
  final Tab tab;
  final Visit visit;
  final Traffic traffic;
  final long maxBody;
  final long openedAt = System.nanoTime();
  private @Nullable Snapshot last;

  /** When the look that is under way began; 0 if none is. */
  private long askedAt;

  /**
   * The page at one moment.
   *
   * @param dom the same array for as long as the DOM stays the same
   * @param nextWork the time until a timer of the page fires; zero if the page is busy, and days if
   *     it has none
   * @param hasUnseenWork it has workers or frames, whose timers cannot be seen
   * @param hasFollowUp it has set a short timer on starting or on getting data, and that has yet to
   *     fire
   * @param hasTallPane it has an element whose great height a script has set, as virtual lists do
   * @param errors how many its scripts have thrown
   * @param error the last of those
   * @param failedOnData one was thrown while the page handled the answer to a request
   * @param invalidField the name of a field that has kept its form from being sent
   */
  @SuppressWarnings("ArrayRecordComponent") // It is never changed.
  record Snapshot(
      Page page,
      byte[] dom,
      int elements,
      Duration nextWork,
      boolean hasUnseenWork,
      boolean hasFollowUp,
      boolean hasTallPane,
      int errors,
      @Nullable String error,
      boolean failedOnData,
      @Nullable String invalidField) {
    boolean showsSameAs(Snapshot other) {
      return Arrays.equals(dom, other.dom)
          && page.finalUrl().equals(other.page.finalUrl())
          && Objects.equals(page.loaded(), other.page.loaded());
    }
  }

  LivePage(Tab tab, Visit visit, long maxBody) {
    this.tab = tab;
    this.visit = visit;
    this.maxBody = maxBody;
    traffic = new Traffic(tab, visit);
  }

  /** Returns once the browser shows the page's document. */
  void open() {
    tab.begin(visit.timeout(), visit.cancelled(), traffic::handle);
    tab.setCookies(visit.cookies().items());
    tab.call("Emulation.setUserAgentOverride", Json.object().put("userAgent", visit.userAgent()));
    tab.navigate(visit.url().shown());
  }

  /** Whether it has not answered for a good part of its time. */
  boolean hangs() {
    return askedAt != 0 && System.nanoTime() - askedAt > visit.timeout().toNanos() / 4;
  }

  /** The page as it is once it has drawn a frame; null if it is about to be replaced by another. */
  @Nullable Snapshot look() {
    askedAt = System.nanoTime();
    JsonNode state = use("look", Json.array().add(maxBody));
    askedAt = 0;
    if (state == null) {
      return null;
    } else if (state.has("tooLarge")) {
      throw RenderException.tooLarge(
          state.get("tooLarge").asText().equals("depth")
              ? "the page's DOM nests deeper than the limit of 1,000 levels"
              : "the page's DOM is larger than the limit of %s; %s raises it"
                  .formatted(Units.showSize(maxBody), Flag.MAX_BODY));
    }
    Url url = Url.parse(state.path("url").asText());
    if (url == null || url.isFile()) {
      throw RenderException.permanent(
          "the page has sent the browser to " + UserObject.shorten(state.path("url").asText()));
    }
    traffic.log.report(state.path("requests"));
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
                ? BrowserHtml.markDamage(state.path("dom").asText(), document).getBytes(UTF_8)
                : last.dom(),
            state.path("elements").asInt(),
            Duration.ofMillis(state.path("nextWork").asLong()),
            state.path("hasUnseenWork").asBoolean(),
            state.path("hasFollowUp").asBoolean(),
            state.path("hasTallPane").asBoolean(),
            state.at("/errors/count").asInt(),
            state.at("/errors/last").textValue(),
            state.at("/errors/onAnswer").asBoolean(),
            state.path("invalidField").textValue());
    return state.path("leaving").asBoolean() ? null : last;
  }

  /** As of the latest look. */
  boolean hasFollowUp() {
    return last != null && last.hasFollowUp();
  }

  AnswerSoFar answerSoFar(Snapshot snapshot) {
    return visit.extractor().answerSoFar(snapshot.page(), snapshot.dom());
  }

  /**
   * Calls a function of {@code page.js}. The arguments travel as data, never within a script. Null
   * if the document was replaced meanwhile.
   */
  @Nullable JsonNode use(String tool, ArrayNode arguments) {
    JsonNode reply;
    try {
      JsonNode tools = tab.evaluate("window.__weir");
      if (!tools.has("objectId")) {
        throw RenderException.permanent("the browser shows no document that scripts can run in");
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
      reply = tab.call("Runtime.callFunctionOn", call);
    } catch (DevTools.CommandFailed replaced) {
      return null;
    }
    if (reply.has("exceptionDetails")) {
      String error = reply.at("/exceptionDetails/exception/description").asText();
      throw RenderException.permanent(
          "the page's scripts keep Weir from reading it: "
              + UserObject.shorten(error.lines().findFirst().orElse("")));
    }
    return reply.path("result").path("value");
  }
}
