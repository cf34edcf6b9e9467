package dev.weir.page.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.document.DomReader;
import dev.weir.event.Json;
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
import java.util.function.Supplier;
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
  private @Nullable DomCopy copy;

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
    if (visit.storage() != null) {
      tab.setStorage(visit.storage());
    }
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
    DomCopy made =
        unlessReplaced(
            () -> {
              PageTools tools = PageTools.ofPage(tab);
              return new DomCopy(
                  tools,
                  tools.use("look", Json.array().add(maxBody).add(visit.render().frames())),
                  maxBody);
            });
    askedAt = 0;
    if (made == null) {
      return null;
    }
    copy = made;
    JsonNode state = made.parts.get(0).state();
    Url url = Url.parse(state.path("url").asText());
    if (url == null || url.isFile()) {
      throw RenderException.permanent(
          "the page has sent the browser to " + UserObject.shorten(state.path("url").asText()));
    }
    made.all("requests").forEach(traffic.log::report);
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
                ? BrowserHtml.markDamage(made.markup(), document).getBytes(UTF_8)
                : last.dom(),
            made.elements(),
            Duration.ofMillis(made.all("nextWork").mapToLong(JsonNode::asLong).min().orElseThrow()),
            state.path("hasUnseenWork").asBoolean(),
            made.all("hasFollowUp").anyMatch(JsonNode::asBoolean),
            made.all("hasTallPane").anyMatch(JsonNode::asBoolean),
            state.at("/errors/count").asInt(),
            state.at("/errors/last").textValue(),
            state.at("/errors/onAnswer").asBoolean(),
            made.all("invalidField")
                .map(JsonNode::textValue)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null));
    return state.path("leaving").asBoolean() ? null : last;
  }

  /** As of the latest look. */
  boolean hasFollowUp() {
    return last != null && last.hasFollowUp();
  }

  AnswerSoFar answerSoFar(Snapshot snapshot) {
    return visit.extractor().answerSoFar(snapshot.page(), snapshot.dom());
  }

  /** The latest copy of the DOM, whose places the tools go by. */
  DomCopy copy() {
    return Objects.requireNonNull(copy);
  }

  /** Calls a function of {@code page.js}. Null if the document was replaced meanwhile. */
  @Nullable JsonNode use(DomCopy.Part part, String tool, ArrayNode arguments) {
    return unlessReplaced(() -> part.tools().use(tool, arguments));
  }

  /** Calls it in the page, and in each frame that is read and has scripts. */
  void useEverywhere(String tool) {
    for (DomCopy.Part part : copy().parts) {
      if (part.frame() == null || part.state().path("runsScripts").asBoolean()) {
        use(part, tool, Json.array());
      }
    }
  }

  private static <T> @Nullable T unlessReplaced(Supplier<T> work) {
    try {
      return work.get();
    } catch (DevTools.CommandFailed replaced) {
      return null;
    }
  }
}
