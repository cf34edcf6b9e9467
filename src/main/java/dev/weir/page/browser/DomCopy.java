package dev.weir.page.browser;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.event.Units;
import dev.weir.page.browser.devtools.RenderException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One copy of a page's DOM, in which each frame that is read stands inside its element. It finds
 * the document that has the element at each place of the copy. For the tab's thread alone.
 */
final class DomCopy {
  private static final int MOST_FRAMES = 100;

  /** The page's own document first. */
  final List<Part> parts = new ArrayList<>();

  private final long maxBody;
  private final StringBuilder markup = new StringBuilder();

  /** Each run of elements from one document, by its first place. */
  private final NavigableMap<Integer, Target> runs = new TreeMap<>();

  private int elements;

  /**
   * A document.
   *
   * @param state what {@code page.js} has read of it
   * @param frame the element that shows it; null for the page's own
   */
  record Part(PageTools tools, JsonNode state, @Nullable Target frame) {}

  /** An element, by its place within its own document. */
  record Target(Part part, int place) {}

  DomCopy(PageTools tools, JsonNode state, long maxBody) {
    this.maxBody = maxBody;
    add(new Part(tools, state, null));
  }

  private void add(Part part) {
    JsonNode state = part.state();
    String own = state.path("dom").asText("");
    parts.add(part);
    if (state.path("tooLarge").asText().equals("depth")) {
      throw RenderException.tooLarge("the page's DOM nests deeper than the limit of 1,000 levels");
    } else if (state.has("tooLarge") || markup.length() + own.length() > maxBody) {
      throw RenderException.tooLarge(
          "the page's DOM is larger than the limit of %s; %s raises it"
              .formatted(Units.showSize(maxBody), Flag.MAX_BODY));
    } else if (parts.size() > MOST_FRAMES + 1) {
      throw RenderException.tooLarge(
          "the page has more than the limit of 100 frames; leave some out with render.block");
    }
    int written = 0;
    int placed = 0;
    for (JsonNode frame : state.path("frames")) {
      int place = frame.path("place").asInt();
      int offset = Math.max(written, Math.min(frame.path("offset").asInt(), own.length()));
      markup.append(own, written, offset);
      addRun(part, placed, place + 1);
      written = offset;
      placed = place + 1;
      PageTools tools = part.tools().ofFrame(place);
      JsonNode inner =
          tools == null ? null : tools.use("read", Json.array().add(maxBody).add(true));
      // The browser shows a page of its own in a frame that has not loaded.
      if (tools != null && inner != null && !inner.path("url").asText().startsWith("chrome")) {
        add(new Part(tools, inner, new Target(part, place)));
      }
    }
    markup.append(own, written, own.length());
    addRun(part, placed, state.path("elements").asInt());
  }

  private void addRun(Part part, int from, int to) {
    runs.put(elements, new Target(part, from));
    elements += to - from;
  }

  String markup() {
    return markup.toString();
  }

  int elements() {
    return elements;
  }

  /** A field of the state of each document. */
  Stream<JsonNode> all(String field) {
    return parts.stream().map(part -> part.state().path(field));
  }

  Target at(int place) {
    Map.Entry<Integer, Target> run = Objects.requireNonNull(runs.floorEntry(place));
    return new Target(run.getValue().part(), run.getValue().place() + place - run.getKey());
  }

  /** Those of some places that lie in one document. */
  @SuppressWarnings("ReferenceEquality") // Each document has one part.
  List<Integer> within(Part part, List<Integer> places) {
    return places.stream().filter(place -> at(place).part() == part).toList();
  }

  /** The same places, as their document numbers them. */
  ArrayNode own(List<Integer> places) {
    ArrayNode own = Json.array();
    places.forEach(place -> own.add(at(place).place()));
    return own;
  }
}
