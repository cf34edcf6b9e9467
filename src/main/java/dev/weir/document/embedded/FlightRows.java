package dev.weir.document.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.JsonText;
import dev.weir.document.Match;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The data of Next.js's App Router, in React's Flight format. It is a series of rows such as {@code
 * 1a:["$","div",null,{}]}, and a string such as {@code "$1a:props"} refers to a row or to a part of
 * one. Row 0 is the whole.
 */
final class FlightRows {
  private static final String NAME = "the page's Next.js data";

  /** Rows with these tags give their length in bytes. All others end with their line. */
  private static final String COUNTED = "TAOobUSsLlGgMmV";

  /** Hints for loading, and information for debugging, which shares the id of a real row. */
  private static final String IGNORED = "HDWNJ";

  private static final Pattern REFERENCE = Pattern.compile("(?s)\\$([L@QW]?)([0-9a-f]+)(:.*)?");
  private static final String LEFT_TO_BROWSER = "BAILOUT_TO_CLIENT_SIDE_RENDERING";
  private static final int PROPS = 3;

  private final Map<String, JsonNode> rows = new HashMap<>();
  private final Set<String> errors = new HashSet<>();
  private final Expansion expansion;
  private boolean metError;

  private FlightRows(long length) {
    expansion = new Expansion(NAME, length);
  }

  /** {@code doubts} is told of a part that has failed on the server. */
  static JsonNode read(byte[] stream, HeapShare heap, Consumer<String> doubts) {
    FlightRows flight = new FlightRows(stream.length);
    heap.reserve(NAME, 8L * stream.length);
    // One character for each byte, so that places in the two agree.
    String bytes = new String(stream, ISO_8859_1);
    for (int at = 0; at < stream.length; ) {
      at = flight.readRow(stream, bytes, at, heap);
    }
    JsonNode whole = flight.resolve(flight.row("0"));
    if (flight.metError) {
      doubts.accept("a part of " + NAME + " has failed on the server");
    }
    return whole;
  }

  /** Returns where the next row starts. */
  private int readRow(byte[] stream, String bytes, int start, HeapShare heap) {
    Deadline.current().tick();
    int colon = bytes.indexOf(':', start);
    if (colon < 0 || colon + 1 == stream.length) {
      throw cutShort();
    }
    String id = bytes.substring(start, colon).strip();
    char tag = bytes.charAt(colon + 1);
    if (COUNTED.indexOf(tag) >= 0) {
      int comma = bytes.indexOf(',', colon);
      String length = comma < 0 ? "" : bytes.substring(colon + 2, comma);
      if (!length.matches("[0-9a-f]{1,7}")
          || comma + Integer.parseInt(length, 16) >= stream.length) {
        throw cutShort();
      }
      int end = comma + 1 + Integer.parseInt(length, 16);
      String text = new String(stream, comma + 1, end - comma - 1, UTF_8);
      rows.put(
          id,
          tag == 'T'
              ? TextNode.valueOf(text.startsWith("$") ? "$" + text : text)
              : NullNode.instance);
      return end;
    }
    int end = bytes.indexOf('\n', colon);
    if (end < 0) {
      throw cutShort();
    } else if ((tag < 'A' || tag > 'Z') && "#rx".indexOf(tag) < 0) {
      if (!(JsonText.embedded(new String(stream, colon + 1, end - colon - 1, UTF_8), heap)
          instanceof Match.Value value)) {
        throw new Fault(Reason.BAD_DOCUMENT, NAME + " has a row that is not JSON");
      }
      rows.put(id, value.json());
    } else if (IGNORED.indexOf(tag) < 0) {
      rows.put(id, NullNode.instance); // The code of a component, or an error.
      if (tag == 'E' && !bytes.substring(colon, end).contains(LEFT_TO_BROWSER)) {
        errors.add(id);
      }
    }
    return end + 1;
  }

  private JsonNode resolve(JsonNode written) {
    if (written.isObject()) {
      return expansion.once(written, () -> expansion.object(written, this::resolve));
    } else if (written.isArray()) {
      return expansion.once(written, () -> Expansion.list(written, this::resolve));
    }
    String text = written.textValue();
    if (text == null || text.length() < 2 || text.charAt(0) != '$') {
      return expansion.leaf(written);
    }
    Matcher reference = REFERENCE.matcher(text);
    if (reference.matches()) {
      JsonNode value = resolve(target(written));
      return reference.group(1).equals("Q") ? map(value) : value;
    }
    return expansion.leaf(
        switch (text.charAt(1)) {
          case '$' -> TextNode.valueOf(text.substring(1));
          case 'D', 'S' -> TextNode.valueOf(text.substring(2));
          case 'n' -> AppData.wholeNumber(text.substring(2));
          // Undefined, NaN, a function and the like.
          default -> text.equals("$-0") ? IntNode.valueOf(0) : NullNode.instance;
        });
  }

  /** What a reference names, as it is written. Any other value is its own target. */
  private JsonNode target(JsonNode written) {
    Matcher reference = REFERENCE.matcher(Objects.toString(written.textValue(), ""));
    if (!reference.matches()) {
      return written;
    }
    return expansion.within(
        written,
        () -> {
          JsonNode at = target(row(reference.group(2)));
          String path = reference.group(3);
          for (String key : path == null ? new String[0] : path.substring(1).split(":", -1)) {
            at = target(member(at, key));
          }
          return at;
        });
  }

  /** An element is written as a list, and a path names its parts as those of an object. */
  private static JsonNode member(JsonNode of, String key) {
    JsonNode member =
        !of.isArray()
            ? of.get(key)
            : key.equals("props")
                ? of.get(PROPS)
                : key.matches("\\d{1,9}") ? of.get(Integer.parseInt(key)) : null;
    if (member == null) {
      throw new Fault(Reason.BAD_DOCUMENT, NAME + " refers to a value that it does not have");
    }
    return member;
  }

  private static JsonNode map(JsonNode pairs) {
    ObjectNode object = Json.object();
    pairs.forEach(
        pair ->
            object.set(
                pair.path(0).isContainerNode() ? pair.get(0).toString() : pair.path(0).asText(),
                pair.get(1)));
    return object;
  }

  private JsonNode row(String id) {
    JsonNode row = rows.get(id);
    metError |= errors.contains(id);
    if (row == null) {
      throw cutShort();
    }
    return row;
  }

  private static Fault cutShort() {
    return new Fault(Reason.BAD_DOCUMENT, NAME + " is cut short");
  }
}
