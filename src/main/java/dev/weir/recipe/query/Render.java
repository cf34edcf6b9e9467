package dev.weir.recipe.query;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.recipe.link.LinkFilter;
import dev.weir.recipe.select.CssSelector;
import dev.weir.recipe.select.Selection;
import dev.weir.recipe.select.xpath.XPath;
import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the key {@code render} says, in a query or for a site.
 *
 * @param waitFor null to wait for the query's own answer
 * @param block patterns of the URLs that the page may not load
 * @param frames the content of each frame stands inside its element
 * @param load what the page may load beside its scripts, styles, frames and data
 */
public record Render(
    boolean on,
    @Nullable Selection waitFor,
    List<Action> actions,
    List<String> block,
    Set<Extra> load,
    boolean frames) {
  public static final Render OFF = new Render(false, null, List.of(), List.of(), Set.of(), false);
  public static final Render USUAL = new Render(true, null, List.of(), List.of(), Set.of(), false);
  public static final List<String> KEYS = List.of("waitFor", "actions", "block", "load", "frames");

  private static final int MOST_ACTIONS = 100;

  /** What is loaded only if {@code load} names it. */
  public enum Extra {
    IMAGES,
    MEDIA,
    FONTS
  }

  /** Throws a {@link Fault} that names the place of the first mistake. */
  public static Render parse(JsonNode source, String place) {
    if (source.isBoolean()) {
      return source.booleanValue() ? USUAL : OFF;
    } else if (!source.isObject()) {
      throw Fault.invalid(
          place, "must be true, false or an object, not " + UserObject.kind(source));
    }
    UserObject keys = KeyValue.keysOf(source, place, KEYS);
    return new Render(
        true,
        keys.has("waitFor") ? selector(new KeyValue(keys, "waitFor")) : null,
        keys.has("actions") ? actions(new KeyValue(keys, "actions")) : List.of(),
        keys.has("block") ? new KeyValue(keys, "block").patterns() : List.of(),
        keys.has("load") ? extras(new KeyValue(keys, "load")) : Set.of(),
        keys.has("frames") && keys.flag("frames"));
  }

  /** CSS, or an XPath, which no CSS selector begins like. */
  static Selection selector(KeyValue value) {
    String text = value.text().strip();
    return text.matches("(?s)(\\.?/|\\().*")
        ? new Selection(XPath.compile(text, value.place()), null, null, null, null, null)
        : new Selection(null, CssSelector.compile(text, value.place()), null, null, null, null);
  }

  private static List<Action> actions(KeyValue value) {
    value.require(value.json().isArray(), "must be a list, as in [{click: .more}]");
    value.require(
        value.json().size() <= MOST_ACTIONS,
        "has more than the limit of " + MOST_ACTIONS + " actions; use repeat");
    List<Action> actions = new ArrayList<>();
    for (JsonNode action : value.json()) {
      actions.add(Action.parse(action, value.place(), actions.size()));
    }
    return List.copyOf(actions);
  }

  private static Set<Extra> extras(KeyValue value) {
    List<String> names = List.of("images", "media", "fonts");
    Set<Extra> extras = EnumSet.noneOf(Extra.class);
    for (JsonNode name : Json.oneOrMany(value.json())) {
      value.require(
          names.contains(name.asText()),
          "unknown value; " + UserObject.remedy(name.asText(), names));
      extras.add(Extra.values()[names.indexOf(name.asText())]);
    }
    return extras;
  }

  public boolean blocks(Url url) {
    return !new LinkFilter(List.of(), block).admits(url, "");
  }
}
