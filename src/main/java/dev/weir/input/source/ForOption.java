package dev.weir.input.source;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import dev.weir.input.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One {@code --for NAME=VALUES}: a comma-separated list of values and ranges. */
record ForOption(String name, List<Run> runs) {
  private static final Pattern RANGE = Pattern.compile("(-?\\d+) *\\.\\. *(-?\\d+)");
  private static final Pattern NEARLY_RANGE =
      Pattern.compile("[-\\d. ]*\\.\\.[-\\d. ]*|\\w\\.\\.\\w|\\d+\\.\\.\\w+");
  private static final Pattern PADDED = Pattern.compile("-?0\\d+");

  /** One value, or one range. */
  record Run(long size, LongFunction<JsonNode> value) {}

  static ForOption parse(String spec) {
    int equals = spec.indexOf('=');
    if (equals < 0 || spec.substring(0, equals).isBlank()) {
      throw wrong(spec, "write NAME=VALUES, as in n=1..50 or s=MSFT,GOOG");
    }
    List<Run> runs = new ArrayList<>();
    for (String part : spec.substring(equals + 1).split(",", -1)) {
      String value = part.strip();
      Matcher range = RANGE.matcher(value);
      if (range.matches()) {
        runs.add(range(spec, range.group(1), range.group(2)));
      } else if (value.isEmpty()) {
        throw wrong(spec, "a value is empty");
      } else if (NEARLY_RANGE.matcher(value).matches()) {
        throw wrong(spec, "a range is two whole numbers, as in 1..50");
      } else {
        runs.add(new Run(1, i -> TextNode.valueOf(value)));
      }
    }
    return new ForOption(spec.substring(0, equals).strip(), runs);
  }

  private static Run range(String spec, String first, String last) {
    int width = Math.max(first.length(), last.length());
    if (width > 18) {
      throw wrong(spec, "a range's ends are limited to 18 digits");
    }
    long from = Long.parseLong(first);
    long to = Long.parseLong(last);
    long step = from <= to ? 1 : -1;
    int padding = Math.max(padding(first), padding(last));
    return new Run(
        Math.abs(to - from) + 1,
        i ->
            padding > 0
                ? TextNode.valueOf(
                    String.format(Locale.ROOT, "%0" + padding + "d", from + i * step))
                : Json.MAPPER.getNodeFactory().numberNode(from + i * step));
  }

  private static int padding(String end) {
    return PADDED.matcher(end).matches() ? end.length() : 0;
  }

  private static InputException wrong(String spec, String message) {
    return new InputException("--for " + UserObject.shorten(spec) + ": " + message);
  }

  long size() {
    return runs.stream().mapToLong(Run::size).reduce(0, Math::addExact);
  }

  JsonNode get(long index) {
    long rest = index;
    for (Run run : runs) {
      if (rest < run.size()) {
        return run.value().apply(rest);
      }
      rest -= run.size();
    }
    throw new IndexOutOfBoundsException(index);
  }
}
