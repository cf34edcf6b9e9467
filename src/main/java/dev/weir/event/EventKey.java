package dev.weir.event;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of an event. Most are read by {@link Event} and {@link EventPage}.
 *
 * <p>A key with a default is an <i>option</i> of the whole job, and its constant is its whole
 * definition. An option is checked at admission, stored with every task, copied into the event of a
 * failure, and read anywhere with {@link JobOptions#get}. A new one needs only a constant here, an
 * entry in {@code schemas/event.schema.json} and a row in {@code docs/events.md}. A test holds the
 * three together.
 */
public enum EventKey {
  URL(ValueKind.URL, true),
  EXTRACT(ValueKind.QUERY, true),
  RECIPE(ValueKind.PLAIN, true),
  REQUEST(ValueKind.REQUEST, true),
  JOIN_KEY(ValueKind.PLAIN, true),
  ID(ValueKind.PLAIN, false),
  KEEP(ValueKind.PLAIN, false),
  MAX_PAGES("100000", "a whole number from 1 to " + Integer.MAX_VALUE) {
    @Override
    boolean accepts(JsonNode value) {
      return value.canConvertToExactIntegral() && value.canConvertToInt() && value.intValue() >= 1;
    }
  },
  STEPS("[]", "a list of names, such as [\"clean\", \"store\"]") {
    @Override
    boolean accepts(JsonNode value) {
      return value.isArray() && value.valueStream().allMatch(JsonNode::isTextual);
    }
  },
  PRIORITY("\"normal\"", "\"high\", \"normal\" or \"low\"") {
    @Override
    boolean accepts(JsonNode value) {
      return Stream.of(Priority.values()).anyMatch(known -> known.json().equals(value.textValue()));
    }
  },
  /** No option, because one failed page that is tried again is no round of the watch. */
  WATCH(ValueKind.PLAIN, false),
  JOIN(ValueKind.NAMED_EVENTS, false);

  private final String json = UserObject.camelCase(name());
  private final ValueKind holds;
  private final boolean ofPage;

  /** For an option, its default as JSON, and what a message says that it must be. */
  final @Nullable String usual;

  final String mustBe;

  /** A key that is no option. With {@code ofPage}, a file of a join may have it too. */
  EventKey(ValueKind holds, boolean ofPage) {
    this(holds, ofPage, null, "");
  }

  /** An option. */
  EventKey(String usual, String mustBe) {
    this(ValueKind.PLAIN, false, usual, mustBe);
  }

  EventKey(ValueKind holds, boolean ofPage, @Nullable String usual, String mustBe) {
    this.holds = holds;
    this.ofPage = ofPage;
    this.usual = usual;
    this.mustBe = mustBe;
  }

  /** Whether an option may have this value. */
  boolean accepts(JsonNode value) {
    return true;
  }

  /** The name that users write. */
  public String json() {
    return json;
  }

  public ValueKind holds() {
    return holds;
  }

  /** The names of an event's keys, or of those of a file of its join. */
  public static List<String> names(boolean inJoin) {
    return Stream.of(values()).filter(key -> key.ofPage || !inJoin).map(EventKey::json).toList();
  }
}
