package dev.weir.learn.likeness;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.learn.page.Sample;
import dev.weir.learn.spot.JsonSpot;
import dev.weir.learn.spot.Spot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * What can be seen of a place on a page, apart from its value. A text is empty where it is unknown.
 *
 * @param tag the element's tag
 * @param attribute the attribute that holds the value, if one does
 * @param names the words of its own id, classes and {@code itemprop}, or of its JSON key
 * @param context the same words of its nearest ancestors
 * @param setting null where only a selector is known, or the place is no element
 */
public record Profile(
    String tag,
    String attribute,
    Set<String> names,
    Set<String> context,
    Label label,
    @Nullable Setting setting) {
  /** Stands for the tag of a JSON value. */
  static final String JSON = "#json";

  /**
   * The text before the place.
   *
   * @param marked whether the page marks it as a label, as with a colon or a {@code th}
   */
  public record Label(Set<String> words, boolean marked) {
    static final Label NONE = new Label(Set.of(), false);
  }

  /**
   * Where an element stands in its page.
   *
   * @param signature equal for the elements that one line of a template has made
   * @param peers how many elements of the page have that signature
   * @param tagPath a hash of the tags from the root down to it
   * @param onlyOnPath whether no other element of the page has those tags above it
   * @param fullPath a hash of those tags with their positions
   * @param position its index among the children of its parent
   * @param after the words of the text that follows it
   */
  public record Setting(
      int signature,
      int peers,
      int tagPath,
      boolean onlyOnPath,
      int fullPath,
      int position,
      Set<String> after,
      Region region) {}

  /** The parts of a page whose values are seldom the page's own, from the best to the worst. */
  public enum Region {
    MAIN,
    /** A menu, a sidebar or a footer. */
    MARGIN,
    /** A list of other products or articles. */
    RELATED,
    STRUCK_OUT
  }

  /** The profile of what a query has matched: of the node if it is one, or else of the query. */
  public static Profile of(Sample page, @Nullable Match match, JsonNode query) {
    Element holder = match == null ? null : match.holder();
    if (holder == null) {
      return SelectorProfile.of(query);
    }
    return Survey.of(page)
        .profile(
            match instanceof Match.Markup markup ? markup.node() : holder,
            match instanceof Match.Attr attr ? attr.name() : "");
  }

  /** The profile of what a query would match, as far as its selector tells. */
  public static Profile of(JsonNode query) {
    return SelectorProfile.of(query);
  }

  public static Profile of(Sample page, Spot spot) {
    if (!(spot instanceof JsonSpot json)) {
      return of(page, spot.match(), Json.object());
    }
    List<String> keys = new ArrayList<>();
    for (JsonSpot at = json; at != null && keys.size() < 3; at = at.parent()) {
      Optional.ofNullable(at.key()).ifPresent(key -> keys.add(0, key));
    }
    return SelectorProfile.ofKeys(keys);
  }

  /** How many elements of its page the same line of a template has made. */
  public int peers() {
    return setting == null ? 1 : setting.peers();
  }

  /** Whether the same line of a template has made both places, for the same label. */
  public boolean isCounterpartOf(Profile other) {
    return setting != null
        && other.setting != null
        && setting.signature() == other.setting.signature()
        && attribute.equals(other.attribute)
        && (!(label.marked() || other.label.marked()) || label.equals(other.label));
  }

  /** Whether its value is the text of an element, and not an attribute or a part of JSON. */
  boolean isShown() {
    return attribute.isEmpty() && !tag.equals(JSON);
  }

  /** Whether the place shows a value that no longer holds, such as the price before a sale. */
  boolean isFormer() {
    return region() == Region.STRUCK_OUT
        || Survey.STRUCK_OUT.contains(tag)
        || names.contains(Words.FORMER)
        || (label.words().size() == 1 && label.words().contains(Words.FORMER));
  }

  public Region region() {
    return setting == null ? Region.MAIN : setting.region();
  }
}
