package dev.weir.learn.text;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

/**
 * Writes a recipe as the manual does. The top and every {@code fields} and {@code keep} have a line
 * for each key, and a simple query stands on one line:
 *
 * <pre>
 * css: .product
 * each: true
 * fields:
 *   price: {css: .price, as: number}  # 24,50 €
 * </pre>
 */
public final class RecipeWriter {
  private static final int WIDTH = 100;
  private static final int LONGEST_COMMENT = 120;
  private static final String INDENT = "  ";

  private final StringBuilder text = new StringBuilder();
  private final Map<JsonPointer, String> comments;

  private RecipeWriter(Map<JsonPointer, String> comments) {
    this.comments = comments;
  }

  /**
   * The recipe's text, with a line break at its end.
   *
   * @param comments any text for the line of the value at each pointer. JSON has no place for them
   */
  public static String write(JsonNode recipe, Map<JsonPointer, String> comments, Syntax syntax) {
    if (syntax == Syntax.JSON) {
      return json(recipe, "") + "\n";
    }
    RecipeWriter writer = new RecipeWriter(comments);
    writer.document(recipe);
    return writer.text.toString();
  }

  private void document(JsonNode recipe) {
    JsonPointer top = JsonPointer.empty();
    String heading = comment(top);
    if (!heading.isEmpty()) {
      text.append(heading.strip()).append('\n');
    }
    if (mayBeBlock(recipe)) {
      block(recipe, top, "", "");
    } else {
      text.append(Syntax.YAML.inline(recipe, false)).append('\n');
    }
  }

  /** {@code first} starts the first line in place of the indent, as a list item's dash does. */
  private void block(JsonNode value, JsonPointer at, String first, String indent) {
    String start = first;
    for (Map.Entry<String, JsonNode> entry : value.properties()) {
      entry(entry.getKey(), entry.getValue(), at.appendProperty(entry.getKey()), start, indent);
      start = indent;
    }
    for (int i = 0; value.isArray() && i < value.size(); i++) {
      item(value.get(i), at.appendIndex(i), start + "- ", indent + INDENT);
      start = indent;
    }
  }

  private void entry(String key, JsonNode value, JsonPointer at, String start, String indent) {
    String head = start + blockKey(key, value) + ":";
    if (mayBeBlock(value)
        && (key.equals("fields") || key.equals("keep") || needsLines(value, at, head.length()))) {
      text.append(head).append(comment(at)).append('\n');
      block(value, at, indent + INDENT, indent + INDENT);
    } else {
      line(head + " ", value, at);
    }
  }

  /** Weir refuses a line that starts with a bare css and has " #" later on, as a cut selector. */
  static String blockKey(String key, JsonNode value) {
    boolean suspect = key.equals("css") && value.isContainerNode();
    return suspect ? Syntax.doubleQuoted(key) : Syntax.YAML.key(key, false);
  }

  private void item(JsonNode value, JsonPointer at, String start, String indent) {
    if (!mayBeBlock(value) || !needsLines(value, at, start.length())) {
      line(start, value, at);
    } else if (comment(at).isEmpty()) {
      block(value, at, start, indent);
    } else {
      text.append(start).append(comment(at).strip()).append('\n');
      block(value, at, indent, indent);
    }
  }

  private void line(String start, JsonNode value, JsonPointer at) {
    text.append(start).append(Syntax.YAML.inline(value, false)).append(comment(at)).append('\n');
  }

  private static boolean mayBeBlock(JsonNode value) {
    return !value.isEmpty()
        && value.propertyStream().map(Map.Entry::getKey).noneMatch(Syntax::isLongKey);
  }

  private boolean needsLines(JsonNode value, JsonPointer at, int used) {
    String inside = at + "/";
    return hasFields(value)
        || used + Syntax.YAML.inline(value, false).length() > WIDTH
        || comments.keySet().stream().anyMatch(other -> other.toString().startsWith(inside));
  }

  private static boolean hasFields(JsonNode value) {
    return value.findValue("fields") != null;
  }

  /** A comment holds a page's text, which must neither end the line nor steer a terminal. */
  private String comment(JsonPointer at) {
    String plain =
        Syntax.UNSEEN
            .matcher(comments.getOrDefault(at, ""))
            .replaceAll(" ")
            .replaceAll(" +", " ")
            .strip();
    if (plain.codePointCount(0, plain.length()) > LONGEST_COMMENT) {
      plain = plain.substring(0, plain.offsetByCodePoints(0, LONGEST_COMMENT - 1)) + "…";
    }
    return plain.isEmpty() ? "" : "  # " + plain;
  }

  private static String json(JsonNode value, String indent) {
    String line = Syntax.JSON.inline(value, true);
    boolean nested = value.valueStream().anyMatch(JsonNode::isObject);
    if (value.isEmpty() || (!indent.isEmpty() && !nested && line.length() <= WIDTH)) {
      return line;
    }
    String inner = indent + INDENT;
    String between = ",\n" + inner;
    return value.isArray()
        ? value
            .valueStream()
            .map(item -> json(item, inner))
            .collect(joining(between, "[\n" + inner, "\n" + indent + "]"))
        : value
            .propertyStream()
            .map(
                entry ->
                    Syntax.JSON.key(entry.getKey(), true) + ": " + json(entry.getValue(), inner))
            .collect(joining(between, "{\n" + inner, "\n" + indent + "}"));
  }
}
