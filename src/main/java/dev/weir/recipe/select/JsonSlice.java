package dev.weir.recipe.select;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.limit.Deadline;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A JSONPath bracket with a slice in it, such as {@code [1:-1]}, {@code [::2]} or {@code [0,3:]},
 * as RFC 9535 defines it. Jayway's library ignores the step and misreads a negative end.
 *
 * @param deep it follows {@code ..}, so it applies to every array at or below its node
 */
record JsonSlice(boolean deep, List<Range> ranges) {
  static final Pattern BRACKET = Pattern.compile("(\\.\\.|\\.)?\\[([-\\d\\s,]*+:[-\\d\\s,:]*+)\\]");

  private record Range(@Nullable Long start, @Nullable Long end, long step) {
    static Range of(String text) {
      List<String> parts = Stream.of(text.split(":", -1)).map(String::strip).toList();
      if (parts.size() == 1) {
        long index = Long.parseLong(parts.get(0));
        return new Range(index, index == -1 ? null : index + 1, 1);
      } else if (parts.size() > 3) {
        throw new IllegalArgumentException("a slice is [start:end:step]");
      }
      return new Range(
          bound(parts.get(0)),
          bound(parts.get(1)),
          parts.size() == 2 || parts.get(2).isEmpty() ? 1 : Integer.parseInt(parts.get(2)));
    }

    private static @Nullable Long bound(String text) {
      return text.isEmpty() ? null : Long.valueOf(text);
    }

    void select(JsonNode array, Consumer<JsonNode> out) {
      int size = array.size();
      long last = place(end, size, step > 0 ? size : -1);
      for (long i = place(start, size, step > 0 ? 0 : size - 1L);
          step > 0 ? i < last : step < 0 && i > last;
          i += step) {
        out.accept(array.get((int) i));
      }
    }

    private long place(@Nullable Long bound, int size, long otherwise) {
      long lowest = step > 0 ? 0 : -1;
      return bound == null
          ? otherwise
          : Math.max(lowest, Math.min(size + lowest, bound < 0 ? size + bound : bound));
    }
  }

  /**
   * For a match of {@link #BRACKET}. Throws an {@link IllegalArgumentException} if it is no slice
   * after all.
   */
  static JsonSlice of(MatchResult bracket) {
    return new JsonSlice(
        "..".equals(bracket.group(1)),
        Stream.of(bracket.group(2).split(",", -1)).map(Range::of).toList());
  }

  void select(JsonNode node, Consumer<JsonNode> out) {
    Deadline.current().tick();
    if (node.isArray()) {
      ranges.forEach(range -> range.select(node, out));
    }
    if (deep) {
      node.forEach(member -> select(member, out));
    }
  }
}
