package dev.weir.page.browser;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.page.browser.LivePage.Snapshot;
import dev.weir.page.browser.devtools.DevTools;
import dev.weir.recipe.extract.AnswerSoFar;
import dev.weir.recipe.value.Page;
import dev.weir.url.Url;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks for what a person would see on a page, but its DOM does not hold: the content of frames,
 * and the rest of a virtual list. For the tab's thread alone.
 */
record ContentOutsideDom(LivePage page, Snapshot snapshot, AnswerSoFar answer) {
  private static final int MOST_FRAMES = 20;

  /** The address of a frame in which the query finds what it lacks on the page; or null. */
  @Nullable String frameWithValues() {
    if (answer.extent() == AnswerSoFar.Extent.ALL
        || !snapshot.hasUnseenWork()
        || page.visit.render().frames()) {
      return null;
    }
    return within(page.tab.call("Page.getFrameTree", Json.object()).path("frameTree"))
        .limit(MOST_FRAMES)
        .filter(this::hasValues)
        .map(frame -> UserObject.shorten(frame.path("url").asText().split("\\?", 2)[0]))
        .findFirst()
        .orElse(null);
  }

  private static Stream<JsonNode> within(JsonNode tree) {
    return tree.path("childFrames")
        .valueStream()
        .flatMap(child -> Stream.concat(Stream.of(child.path("frame")), within(child)));
  }

  private boolean hasValues(JsonNode frame) {
    String script =
        "document.documentElement.outerHTML.slice(0, " + page.maxBody / 2 + ").toWellFormed()";
    String markup;
    try {
      ObjectNode target = Json.object().put("frameId", frame.path("id").asText());
      int world =
          page.tab.call("Page.createIsolatedWorld", target).path("executionContextId").asInt();
      ObjectNode call = Json.object().put("contextId", world).put("expression", script);
      markup = page.tab.call("Runtime.evaluate", call).at("/result/value").asText();
    } catch (DevTools.CommandFailed gone) {
      return false;
    }
    Url url =
        Objects.requireNonNullElse(
            Url.parse(frame.path("url").asText()), snapshot.page().finalUrl());
    Page content = new Page(page.visit.link(), url, "text/html; charset=utf-8");
    return page.visit.extractor().answerSoFar(content, markup.getBytes(UTF_8)).fillsGapOf(answer);
  }

  /**
   * Whether the answer changes when a pane is scrolled sideways. It drops what has been gathered.
   */
  boolean hasVirtualColumns() {
    if (!answer.hasList() || page.copy().all("hasWidePane").noneMatch(JsonNode::asBoolean)) {
      return false;
    }
    page.useEverywhere("forgetGathered");
    Snapshot before = page.look();
    page.useEverywhere("jumpSideways");
    Snapshot after = page.look();
    if (before == null || after == null) {
      return false;
    }
    AnswerSoFar left = page.answerSoFar(before);
    AnswerSoFar right = page.answerSoFar(after);
    return right.lacksItemsOf(left) || right.fillsGapOf(left);
  }

  /** Whether the answer's list loses or gains items when the page is scrolled. */
  boolean hasVirtualList() {
    if (!snapshot.hasTallPane() || !answer.hasList()) {
      return false;
    }
    page.useEverywhere("jump");
    Snapshot after = page.look();
    AnswerSoFar moved = after == null ? answer : page.answerSoFar(after);
    return moved.lacksItemsOf(answer) || moved.size() > answer.size();
  }
}
