package dev.weir.learn.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Makes a text say a wanted value with as few changes as it can.
 *
 * <p>It goes through the text in order, and notes what each anchor stands for after the changes. So
 * an alias stays if it still gives the wanted value, and is spelled out if it does not.
 */
final class SpanEditor {
  private static final Pattern COMMENT = Pattern.compile("#[^\r\n]*");

  private static final Pattern BLOCK_HEADER = Pattern.compile("(?:&\\S+ +)?[|>][-+\\d]* +(#.*)");

  private final Splices text;
  private final Syntax syntax;
  private final Map<String, JsonNode> anchors = new HashMap<>();

  private SpanEditor(String text, Syntax syntax) {
    this.text = new Splices(text);
    this.syntax = syntax;
  }

  static String edit(String text, Syntax syntax, JsonNode wanted) {
    SpanEditor editor = new SpanEditor(text, syntax);
    editor.make(syntax == Syntax.JSON ? JsonSpans.of(text) : YamlSpans.of(text), wanted, null);
    return editor.text.result();
  }

  private void make(Span span, JsonNode wanted, Span.@Nullable Group parent) {
    boolean done =
        span instanceof Span.Group group
            ? (group.isMap() ? wanted.isObject() : wanted.isArray()) && makeEntries(group, wanted)
            : read(span, anchors).equals(wanted);
    if (!done) {
      replace(span, wanted, parent);
    }
    if (span.anchor() != null) {
      anchors.put(span.anchor(), wanted);
    }
  }

  /** What a span says as it is written. Adds the anchors within it to {@code known}. */
  private static JsonNode read(Span span, Map<String, JsonNode> known) {
    JsonNode value;
    if (span instanceof Span.Alias alias) {
      value = known.getOrDefault(alias.name(), MissingNode.getInstance());
    } else if (span instanceof Span.Group group && group.isMap()) {
      ObjectNode map = Json.object();
      for (Span.Entry entry : group.entries()) {
        if (entry.merges()) {
          merge(read(entry.value(), known), map);
        } else {
          map.set(entry.name(), read(entry.value(), known));
        }
      }
      value = map;
    } else if (span instanceof Span.Group group) {
      ArrayNode list = Json.array();
      group.entries().forEach(entry -> list.add(read(entry.value(), known)));
      value = list;
    } else {
      value = ((Span.Scalar) span).value();
    }
    if (span.anchor() != null) {
      known.put(span.anchor(), value);
    }
    return value;
  }

  private static void merge(JsonNode maps, ObjectNode into) {
    Json.oneOrMany(maps).forEach(map -> map.forEachEntry(into::putIfAbsent));
  }

  /** Returns false, with nothing changed, if no entry would stay to show the layout. */
  private boolean makeEntries(Span.Group group, JsonNode wanted) {
    List<Span.Entry> entries = group.entries();
    if (entries.isEmpty() || wanted.isEmpty()) {
      return entries.isEmpty() && wanted.isEmpty();
    }
    List<JsonNode> written = new ArrayList<>();
    Map<String, JsonNode> known = new HashMap<>(anchors);
    for (Span.Entry entry : entries) {
      written.add(group.isMap() ? TextNode.valueOf(entry.name()) : read(entry.value(), known));
    }
    List<JsonNode> parts = group.isMap() ? keysToWrite(group, wanted) : Json.oneOrMany(wanted);
    List<Integer> targets = EntryPairing.of(written, parts, !group.isMap());

    GroupLayout layout = new GroupLayout(text, syntax, group);
    List<Span.Entry> staying = new ArrayList<>();
    for (int i = 0; i < entries.size(); i++) {
      if (targets.get(i) != EntryPairing.NONE) {
        staying.add(entries.get(i));
        makeEntry(layout, entries.get(i), parts.get(targets.get(i)), wanted);
      }
    }
    int lastStaying = entries.indexOf(staying.get(staying.size() - 1));
    for (int i = 0; i < entries.size(); i++) {
      if (targets.get(i) == EntryPairing.NONE) {
        layout.remove(entries.get(i), i > lastStaying);
      }
    }
    Span.Entry previous = null;
    for (int i = 0; i < parts.size(); i++) {
      String key = group.isMap() ? parts.get(i).asText() : null;
      JsonNode value = key == null ? parts.get(i) : wanted.path(key);
      if (targets.contains(i)) {
        previous = entries.get(targets.indexOf(i));
      } else if (previous == null) {
        layout.addBefore(staying.get(0), key, value);
      } else {
        layout.addAfter(previous, key, value);
      }
    }
    return true;
  }

  /** A merge key stays among them unless it brings in a key that is not wanted. */
  private List<JsonNode> keysToWrite(Span.Group map, JsonNode wanted) {
    ObjectNode merged = Json.object();
    List<String> own = map.entries().stream().map(Span.Entry::name).toList();
    map.entries().stream()
        .filter(Span.Entry::merges)
        .forEach(entry -> merge(read(entry.value(), new HashMap<>(anchors)), merged));
    boolean merges =
        !merged.isEmpty() && merged.propertyStream().allMatch(entry -> wanted.has(entry.getKey()));
    List<JsonNode> keys = new ArrayList<>(merges ? List.of(TextNode.valueOf("<<")) : List.of());
    wanted.forEachEntry(
        (key, value) -> {
          if (!merges || own.contains(key) || !value.equals(merged.get(key))) {
            keys.add(TextNode.valueOf(key));
          }
        });
    return keys;
  }

  /** {@code part} is the entry's wanted key, or in a list its wanted value. */
  private void makeEntry(GroupLayout layout, Span.Entry entry, JsonNode part, JsonNode wanted) {
    Span.Scalar key = entry.key();
    if (key == null) {
      make(entry.value(), part, layout.group());
    } else if (entry.merges() && part.equals(key.value())) {
      read(entry.value(), anchors);
    } else {
      JsonNode value = wanted.path(part.asText());
      if (!part.equals(key.value())) {
        text.replace(key.start(), key.end(), layout.key(part.asText(), value));
      }
      make(entry.value(), value, layout.group());
    }
  }

  private void replace(Span span, JsonNode wanted, Span.@Nullable Group parent) {
    String anchor = span.anchor() == null ? "" : "&" + span.anchor() + " ";
    if (parent == null
        && syntax == Syntax.YAML
        && span instanceof Span.Scalar
        && !wanted.isEmpty()) {
      String lines = RecipeWriter.write(wanted, Map.of(), syntax).stripTrailing();
      String first = text.startsLine(span.start()) ? "" : "\n";
      text.replace(span.start(), span.end(), (first + lines).replace("\n", text.lineBreak()));
      return;
    }
    String value = anchor + inline(span, wanted, parent != null && parent.flow());
    int start = span.start();
    StringBuilder before = new StringBuilder(start == span.end() ? " " : "");
    if (parent != null && span instanceof Span.Group group && !group.flow()) {
      // What stood on the lines below its key moves up, or else in, to remain that key's value.
      int key = text.spaceBefore(start);
      boolean movesUp = !text.between(text.lineStart(key), key).contains("#");
      start = movesUp ? key : start;
      before.append(movesUp ? " " : "  ");
    }
    for (String comment : syntax == Syntax.YAML ? comments(span) : List.<String>of()) {
      before.append(comment).append(text.newLineAt(span.start())).append("  ");
    }
    text.replace(start, span.end(), before + value);
  }

  private String inline(Span old, JsonNode wanted, boolean inBrackets) {
    char quote = old instanceof Span.Scalar scalar && wanted.isTextual() ? scalar.quote() : ' ';
    return switch (quote) {
      case '"' -> Syntax.doubleQuoted(wanted.textValue());
      case '\'' -> Syntax.singleQuoted(wanted.textValue());
      default -> syntax.inline(wanted, inBrackets);
    };
  }

  /** Those between a group's entries, at any depth, and behind the header of a block scalar. */
  private List<String> comments(Span span) {
    List<String> comments = new ArrayList<>();
    if (span instanceof Span.Group group) {
      int from = group.start();
      for (Span.Entry entry : group.entries()) {
        comments.addAll(comments(from, entry.start()));
        comments.addAll(
            comments(
                entry.key() == null ? entry.start() : entry.key().end(), entry.value().start()));
        comments.addAll(comments(entry.value()));
        from = entry.end();
      }
      comments.addAll(comments(from, group.end()));
    } else if (span instanceof Span.Scalar) {
      Matcher header = BLOCK_HEADER.matcher(text.between(span.start(), span.end()));
      if (header.lookingAt()) {
        comments.add(header.group(1));
      }
    }
    return comments;
  }

  private List<String> comments(int start, int end) {
    return COMMENT.matcher(text.between(start, end)).results().map(MatchResult::group).toList();
  }
}
