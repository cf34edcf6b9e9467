package dev.weir.document.embedded;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.limit.Deadline;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Resolves the references within some data. A value that is named twice is built once, but counts
 * twice, since it will be written out twice. For one thread.
 */
final class Expansion {
  private static final int MOST_GROWTH = 50;
  private static final int MOST_LEVELS = 400;
  private static final long GRACE = 1 << 20;

  /** Roughly what a value takes as text, beside its characters. */
  private static final int OVERHEAD = 8;

  private final String data;
  private final long allowed;
  private final IdentityHashMap<Object, Built> built = new IdentityHashMap<>();
  private final Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>());
  private long size;
  private int deepest;

  private record Built(JsonNode value, long size, int height) {}

  /** {@code data} is what messages call it, and {@code length} its size as it is written. */
  Expansion(String data, long length) {
    this.data = data;
    allowed = GRACE + MOST_GROWTH * length;
  }

  /** The value of a part of the data. It throws a {@link Fault} if references loop or multiply. */
  JsonNode once(Object part, Supplier<JsonNode> building) {
    Built known = built.get(part);
    if (known != null) {
      count(known.size(), known.height());
      return known.value();
    }
    long sizeBefore = size;
    int deepestBefore = deepest;
    deepest = 0;
    JsonNode value = within(part, building);
    built.put(part, new Built(value, size - sizeBefore, deepest - open.size()));
    deepest = Math.max(deepest, deepestBefore);
    return value;
  }

  /** As {@link #once}, for a value that depends on the way to it, and so is built each time. */
  <T> T within(Object part, Supplier<T> building) {
    if (!open.add(part)) {
      throw new Fault(Reason.BAD_DOCUMENT, data + " has references that form a loop");
    }
    count(OVERHEAD, 0);
    T value = building.get();
    open.remove(part);
    return value;
  }

  boolean isOpen(Object part) {
    return open.contains(part);
  }

  /** Counts a value that has no parts. */
  <T extends JsonNode> T leaf(T value) {
    count(OVERHEAD + (value.isTextual() ? value.textValue().length() : 0), 0);
    return value;
  }

  /** An object with the same keys, and with each value resolved. */
  ObjectNode object(JsonNode written, UnaryOperator<JsonNode> resolve) {
    ObjectNode object = Json.object();
    written.forEachEntry(
        (key, value) -> {
          count(key.length(), 0);
          object.set(key, resolve.apply(value));
        });
    return object;
  }

  static ArrayNode list(Iterable<JsonNode> written, UnaryOperator<JsonNode> resolve) {
    ArrayNode list = Json.array();
    written.forEach(member -> list.add(resolve.apply(member)));
    return list;
  }

  /** Counts work that gives no value of its own. */
  void step() {
    count(1, 0);
  }

  private void count(long more, int height) {
    Deadline.current().tick();
    size += more;
    deepest = Math.max(deepest, open.size() + height);
    if (size > allowed) {
      throw new Fault(
          Reason.TOO_LARGE,
          "%s has references that expand past the limit of %d times its size"
              .formatted(data, MOST_GROWTH));
    } else if (deepest > MOST_LEVELS) {
      throw new Fault(
          Reason.TOO_LARGE,
          "%s nests deeper than the limit of %d levels".formatted(data, MOST_LEVELS));
    }
  }
}
