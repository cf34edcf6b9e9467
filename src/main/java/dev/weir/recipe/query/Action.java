package dev.weir.recipe.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.recipe.link.FollowTarget;
import dev.weir.recipe.link.Templates;
import dev.weir.recipe.select.Selection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One thing to do on a rendered page before its query runs.
 *
 * @param name how messages call it, such as {@code actions[0] (click '.more')}
 * @param target null for {@code press} and {@code scroll}
 * @param text what to fill in, or the key to press
 * @param repeat the most times to do it; 0 if the key is left out
 * @param optional the page need not have the target
 */
public record Action(
    String name, Kind kind, @Nullable Selection target, String text, int repeat, boolean optional) {

  /** The keys that {@code press} knows, by their names in the DOM, with their key codes. */
  public static final Map<String, Integer> KEY_CODES =
      Map.ofEntries(
          Map.entry("Backspace", 8),
          Map.entry("Tab", 9),
          Map.entry("Enter", 13),
          Map.entry("Escape", 27),
          Map.entry("Space", 32),
          Map.entry("PageUp", 33),
          Map.entry("PageDown", 34),
          Map.entry("End", 35),
          Map.entry("Home", 36),
          Map.entry("ArrowLeft", 37),
          Map.entry("ArrowUp", 38),
          Map.entry("ArrowRight", 39),
          Map.entry("ArrowDown", 40),
          Map.entry("Delete", 46));

  public static final List<String> KEYS =
      List.of("click", "fill", "press", "scroll", "waitFor", "with", "repeat", "optional");

  private static final int MOST_REPEATS = 1000;

  /** Each is named by its key, and takes only some of the other keys. */
  public enum Kind {
    CLICK("repeat", "optional"),
    FILL("with", "optional"),
    PRESS("repeat"),
    SCROLL("repeat"),
    WAIT_FOR("optional");

    @SuppressWarnings("ImmutableEnumChecker") // List.of gives an immutable list.
    private final List<String> takes;

    Kind(String... takes) {
      this.takes = List.of(takes);
    }

    private String json() {
      return UserObject.camelCase(name());
    }
  }

  static Action parse(JsonNode source, String list, int index) {
    String place = list + "[" + index + "]";
    UserObject keys = KeyValue.keysOf(source, place, KEYS);
    List<Kind> kinds = Stream.of(Kind.values()).filter(kind -> keys.has(kind.json())).toList();
    if (kinds.size() != 1) {
      throw Fault.invalid(
          place,
          "needs exactly one of click, fill, press, scroll and waitFor; give each action a list item of its own");
    }
    Kind kind = kinds.get(0);
    KeyValue value = new KeyValue(keys, kind.json());
    source
        .fieldNames()
        .forEachRemaining(
            key ->
                new KeyValue(keys, key)
                    .require(
                        key.equals(kind.json()) || kind.takes.contains(key),
                        "does not go with " + kind.json() + "; remove it"));
    int repeat = keys.has("repeat") ? repeat(new KeyValue(keys, "repeat")) : 0;
    String text =
        switch (kind) {
          case FILL -> filling(value, keys);
          case PRESS -> key(value);
          default -> "";
        };
    value.require(kind != Kind.SCROLL || value.text().equals("end"), "must be end");
    return new Action(
        "actions[%d] (%s '%s')".formatted(index, kind.json(), UserObject.shorten(value.text())),
        kind,
        kind == Kind.PRESS || kind == Kind.SCROLL ? null : Render.selector(value),
        text,
        repeat,
        // A short list has no button for more.
        keys.has("optional") ? keys.flag("optional") : repeat > 0);
  }

  private static int repeat(KeyValue value) {
    JsonNode times = value.json();
    value.require(
        times.isInt() && times.asInt() >= 1 && times.asInt() <= MOST_REPEATS,
        "must be a whole number from 1 to " + MOST_REPEATS);
    return times.asInt();
  }

  private static String filling(KeyValue fill, UserObject keys) {
    fill.require(keys.has("with"), "needs the text beside it, as in {fill: \"#q\", with: lamp}");
    KeyValue with = new KeyValue(keys, "with");
    with.require(
        with.json().isTextual() || with.json().isNumber(),
        "must be a string or a number. In YAML, quote a value that starts with {");
    return with.json().asText();
  }

  private static String key(KeyValue value) {
    List<String> known = KEY_CODES.keySet().stream().sorted().toList();
    value.require(
        known.contains(value.text()),
        "unknown key to press; " + UserObject.remedy(value.text(), known));
    return value.text();
  }

  /** The text, with each {@code {name}} filled in from {@code keep}. */
  public String textWith(ObjectNode keep) {
    try {
      return Templates.fillJson(TextNode.valueOf(text), keep, false).asText();
    } catch (FollowTarget.NoLink e) {
      throw new Fault(Reason.RENDER_ERROR, name + ": " + e.getMessage());
    }
  }
}
