package dev.weir.learn.text;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.regex.Pattern;

/** The two languages of recipe files, and how each writes a value on one line. */
public enum Syntax {
  YAML,
  JSON;

  /** What cannot be seen, or would end a line, steer a terminal or pass for a plain space. */
  static final Pattern UNSEEN = Pattern.compile("[\\p{C}\\p{Z}\\x{FFFD}&&[^ ]]");

  /** Beyond what Weir reads as no text, this has what editors that know only YAML 1.1 do. */
  private static final Pattern NO_TEXT =
      Pattern.compile("(?i)null|true|false|yes|no|on|off|~|<<|=|\\.inf|\\.nan|\\+?\\.?\\d\\S*");

  private static final Pattern MARKUP =
      Pattern.compile("^([-?:,\\[\\]{}#&*!|>'\"%@` ]|\\.\\.\\.)|: | #|[: ]$");
  private static final Pattern MARKUP_IN_BRACKETS = Pattern.compile("[,\\[\\]{}?]");

  /** YAML looks this far for the colon behind a key, unless a question mark announces the key. */
  private static final int LONGEST_KEY = 1000;

  /** With {@code inBrackets}, the value stands within a flow list or a flow map. */
  public String inline(JsonNode value, boolean inBrackets) {
    if (value.isObject()) {
      return value
          .propertyStream()
          .map(entry -> key(entry.getKey(), true) + ": " + inline(entry.getValue(), true))
          .collect(joining(", ", "{", "}"));
    } else if (value.isArray()) {
      return value.valueStream().map(item -> inline(item, true)).collect(joining(", ", "[", "]"));
    }
    return value.isTextual() ? text(value.textValue(), inBrackets) : value.toString();
  }

  String key(String name, boolean inBrackets) {
    return (this == YAML && inBrackets && isLongKey(name) ? "? " : "") + text(name, inBrackets);
  }

  static boolean isLongKey(String name) {
    return doubleQuoted(name).length() > LONGEST_KEY;
  }

  private String text(String text, boolean inBrackets) {
    if (this == JSON || UNSEEN.matcher(text).find()) {
      return doubleQuoted(text);
    } else if (!text.isEmpty()
        && !NO_TEXT.matcher(text).matches()
        && !MARKUP.matcher(text).find()
        && !(inBrackets && MARKUP_IN_BRACKETS.matcher(text).find())) {
      return text;
    }
    // Single quotes leave a regex's backslashes as they are.
    boolean needsEscapes = text.contains("\\") || text.contains("\"");
    return needsEscapes ? singleQuoted(text) : doubleQuoted(text);
  }

  /** Falls back on double quotes for a text that needs escapes. */
  static String singleQuoted(String text) {
    return UNSEEN.matcher(text).find() ? doubleQuoted(text) : "'" + text.replace("'", "''") + "'";
  }

  /** It uses only the escapes that YAML and JSON share. */
  static String doubleQuoted(String text) {
    String escaped = text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n");
    return '"'
        + UNSEEN
            .matcher(escaped)
            .replaceAll(
                found -> found.group().chars().mapToObj("\\\\u%04x"::formatted).collect(joining()))
        + '"';
  }
}
