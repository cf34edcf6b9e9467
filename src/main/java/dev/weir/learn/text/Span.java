package dev.weir.learn.text;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value as it is written in a recipe's text, from one char up to another. */
sealed interface Span {
  int start();

  int end();

  /** The name by which aliases repeat it. It stands at the span's start. */
  default @Nullable String anchor() {
    return null;
  }

  /** {@code quote} is the character that it is quoted with, or a space. */
  record Scalar(int start, int end, @Nullable String anchor, JsonNode value, char quote)
      implements Span {}

  record Alias(int start, int end, String name) implements Span {}

  /** A map or a list. With {@code flow} it stands in brackets, as all of them do in JSON. */
  record Group(
      int start, int end, @Nullable String anchor, boolean isMap, boolean flow, List<Entry> entries)
      implements Span {}

  /**
   * A part of a group, which starts at its key or at its dash.
   *
   * @param key null in a list
   */
  record Entry(int start, @Nullable Scalar key, Span value) {
    int end() {
      return value.end();
    }

    String name() {
      return key == null ? "" : key.value().asText();
    }

    /** Whether it is YAML's {@code <<}, which takes in the keys of other maps. */
    boolean merges() {
      return key != null && key.quote() == ' ' && name().equals("<<");
    }
  }
}
