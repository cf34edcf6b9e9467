package dev.weir.input.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.text.YamlScalars;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.input.Entry;
import dev.weir.input.InputException;
import java.io.BufferedReader;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.AliasEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/**
 * YAML documents, with a list at the top read item by item. The trees are built from SnakeYAML's
 * events, since its own typing follows YAML 1.1, where 00123 is octal and "no" is false.
 */
public final class YamlEntries implements EntryParser {
  /** The most values in one item, each alias counted in full. */
  private static final int MAX_VALUES = 1_000_000;

  private record Anchored(JsonNode node, long values) {}

  private final ParserImpl parser;
  private final String name;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private long values;

  public YamlEntries(BufferedReader in, String name) {
    LoaderOptions options = new LoaderOptions();
    options.setCodePointLimit(Integer.MAX_VALUE);
    this.parser = new ParserImpl(new StreamReader(new YamlLines(in, name)), options);
    this.name = name;
  }

  @Override
  public @Nullable Entry next() {
    try {
      Event start = nextValue(true);
      return start == null ? null : Entry.ofItem(read(start, 1), name + ":" + line(start));
    } catch (YAMLException e) {
      throw wrong(e);
    }
  }

  /** The file's only document. */
  public @Nullable JsonNode whole() {
    try {
      Event start = nextValue(false);
      JsonNode value = start == null ? null : read(start, 1);
      Event second = start == null ? null : nextValue(false);
      if (second != null) {
        throw wrong(second, "a second document starts here; this file holds only one");
      }
      return value;
    } catch (YAMLException e) {
      throw wrong(e);
    }
  }

  private @Nullable Event nextValue(boolean enterList) {
    values = 0;
    boolean top = false;
    while (!parser.checkEvent(Event.ID.StreamEnd)) {
      Event event = parser.getEvent();
      if (event.is(Event.ID.DocumentStart)) {
        anchors.clear();
        top = true;
      } else if (top && enterList && event.is(Event.ID.SequenceStart)) {
        top = false;
      } else if (event instanceof NodeEvent
          && !(top && event instanceof ScalarEvent scalar && scalar.getValue().isEmpty())) {
        return event;
      }
    }
    return null;
  }

  private JsonNode read(Event start, int depth) {
    if (depth > Json.MAX_DEPTH) {
      throw wrong(start, "nested deeper than the limit of " + Json.MAX_DEPTH + " levels");
    }
    long before = values++;
    String anchor = ((NodeEvent) start).getAnchor();
    JsonNode node;
    if (start instanceof AliasEvent) {
      Anchored anchored = anchors.get(anchor);
      if (anchored == null) {
        throw wrong(
            start, "the value that starts with * names no anchor; if it is text, put it in quotes");
      }
      values += anchored.values();
      node = anchored.node().deepCopy();
    } else if (start instanceof ScalarEvent scalar) {
      node = scalar(scalar);
    } else if (start.is(Event.ID.SequenceStart)) {
      ArrayNode list = Json.array();
      for (Event e = parser.getEvent(); !e.is(Event.ID.SequenceEnd); e = parser.getEvent()) {
        list.add(read(e, depth + 1));
      }
      node = list;
    } else {
      node = mapping(depth);
    }
    if (values > MAX_VALUES) {
      throw wrong(start, "this item holds more than the limit of " + MAX_VALUES + " values");
    }
    if (anchor != null && !(start instanceof AliasEvent)) {
      anchors.put(anchor, new Anchored(node.deepCopy(), values - before));
    }
    return node;
  }

  private ObjectNode mapping(int depth) {
    ObjectNode object = Json.object();
    Set<String> written = new HashSet<>();
    for (Event e = parser.getEvent(); !e.is(Event.ID.MappingEnd); e = parser.getEvent()) {
      if (!(e instanceof ScalarEvent key)) {
        throw wrong(e, "a key must be text; put it in quotes");
      }
      if (!written.add(key.getValue())) {
        throw wrong(
            e,
            "the key \"%s\" appears twice; remove one, or start a new item"
                .formatted(UserObject.shorten(key.getValue())));
      }
      JsonNode value = read(parser.getEvent(), depth + 1);
      if (key.isPlain() && key.getValue().equals("<<")) {
        for (JsonNode merged : Json.oneOrMany(value)) {
          if (!merged.isObject()) {
            throw wrong(e, "<< merges objects, not " + UserObject.kind(merged));
          }
          merged.properties().forEach(p -> object.putIfAbsent(p.getKey(), p.getValue()));
        }
      } else {
        object.set(key.getValue(), value);
      }
    }
    return object;
  }

  private JsonNode scalar(ScalarEvent scalar) {
    String tag = scalar.getTag();
    if (tag != null && !tag.startsWith("tag:yaml.org,")) {
      throw wrong(
          scalar, "YAML reads a value that starts with ! as a tag; put the value in quotes");
    }
    return YamlScalars.value(scalar);
  }

  private static int line(Event event) {
    return event.getStartMark().getLine() + 1;
  }

  private InputException wrong(Event at, String message) {
    return InputException.at(name, line(at), message);
  }

  private InputException wrong(YAMLException e) {
    if (!(e instanceof MarkedYAMLException marked) || marked.getProblemMark() == null) {
      return new InputException(name + ": not valid YAML: " + e.getMessage());
    }
    String problem =
        String.valueOf(marked.getProblem()).replace(" (Do not use @ for indentation)", "");
    return InputException.at(
        name,
        marked.getProblemMark().getLine() + 1L,
        problem.contains("(TAB)")
            ? "YAML allows no tab here; use spaces"
            : "not valid YAML: %s; check the indentation, and put quotes around text that holds @ * [ { # or \": \""
                .formatted(problem));
  }
}
