package dev.weir.learn.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds and removes the entries of one map or list, in the layout that its other entries have. */
record GroupLayout(Splices text, Syntax syntax, Span.Group group) {

  /** {@code key} is null in a list. */
  void addBefore(Span.Entry next, @Nullable String key, JsonNode value) {
    text.replace(next.start(), next.start(), entry(key, value) + separator(next));
  }

  void addAfter(Span.Entry previous, @Nullable String key, JsonNode value) {
    // A comment stays on the line of the entry that it is about.
    int at = group.flow() ? previous.end() : text.lineEnd(previous.end());
    text.replace(at, at, separator(previous) + entry(key, value));
  }

  /** With {@code last}, no entry that stays comes after it. A comment behind it stays. */
  void remove(Span.Entry entry, boolean last) {
    int next = text.spaceAfter(entry.end());
    if (group.flow() && text.has(',', next)) {
      next = text.spaceAfter(next + 1);
    }
    if (!last) {
      text.replace(entry.start(), next, "");
    } else if (group.flow()) {
      int before = text.spaceBefore(entry.start());
      String line = text.between(text.lineStart(before), before);
      boolean afterComment =
          syntax == Syntax.YAML && text.startsLine(entry.start()) && line.contains("#");
      // YAML allows the comma that is then left at the end.
      text.replace(afterComment ? entry.start() : before - 1, entry.end(), "");
    } else if (next < text.lineEnd(entry.end())) {
      text.replace(entry.start(), next, "");
    } else {
      int lineBefore = text.lineEnd(text.lineStart(text.lineStart(entry.start()) - 1));
      text.replace(lineBefore, text.lineEnd(entry.end()), "");
    }
  }

  String key(String name, JsonNode value) {
    return group.flow() ? syntax.key(name, true) : RecipeWriter.blockKey(name, value);
  }

  private String entry(@Nullable String key, JsonNode value) {
    String head = key != null ? key(key, value) + colon() : group.flow() ? "" : "- ";
    return head + syntax.inline(value, group.flow());
  }

  private String colon() {
    Span.Entry first = group.entries().get(0);
    return syntax == Syntax.JSON && first.key() != null
        ? text.between(first.key().end(), first.value().start())
        : ": ";
  }

  private String separator(Span.Entry beside) {
    List<Span.Entry> entries = group.entries();
    if (!group.flow()) {
      return text.newLineAt(beside.start());
    } else if (text.startsLine(beside.start())) {
      return "," + text.newLineAt(beside.start());
    }
    boolean tight =
        entries.size() > 1
            ? entries.get(1).start() - entries.get(0).end() == 1
            : colon().equals(":");
    return tight ? "," : ", ";
  }
}
