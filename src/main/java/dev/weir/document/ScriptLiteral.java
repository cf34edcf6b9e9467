package dev.weir.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.event.UserObject;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads a JavaScript literal as JSON, and runs nothing. Beyond JSON it knows comments, all three
 * kinds of quotes, bare keys, a last comma, {@code undefined}, the {@code !0} and {@code void 0} of
 * minifiers, {@code JSON.parse('…')}, and a JSONP call around the whole. Whatever would have to be
 * run or guessed is refused.
 */
public final class ScriptLiteral {
  private static final int LONGEST_NUMBER = 1000;
  private static final String NAME = "[\\p{L}_$][\\p{L}\\p{N}_$]*+";
  private static final Pattern WORD = Pattern.compile(NAME);
  private static final Pattern INDEX = Pattern.compile("0|[1-9]\\d{0,14}");
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)0(?<prefix>[xob])(?<digits>\\p{XDigit}++)|(?<whole>0|[1-9]\\d*+)n"
              + "|(?:(?:0|[1-9]\\d*+)(?:\\.\\d*+)?|\\.\\d++)(?:e[-+]?\\d{1,9})?");
  private static final Pattern CODE =
      Pattern.compile(
          "x(\\p{XDigit}{2})|u(\\p{XDigit}{4})|u\\{0*(\\p{XDigit}{1,5}|10\\p{XDigit}{4})\\}");

  /**
   * What pages put around a script to hide it from old parsers, and APIs before JSON to keep it
   * from running.
   */
  private static final Pattern OPENING =
      Pattern.compile("<!--|<!\\[CDATA\\[|\\)\\]\\}',?|for ?\\(;;\\);|while ?\\(1\\);");

  private static final Pattern CLOSING = Pattern.compile("-->|\\]\\]>|;");
  private static final Pattern TEXT_END = Pattern.compile("\\z");
  private static final Pattern CALLBACK =
      Pattern.compile(
          "(?:typeof [\\w$.]++ ?===? ?['\"]function['\"] ?&& ?)?(?!JSON\\.parse)[\\p{L}_$][\\p{L}\\p{N}_$.]*+\\s*+\\((?=\\s*+[\\[{])");

  private static final Pattern END = Pattern.compile("[;,})]|<!--|-->|\\]\\]>|\\z");

  /** A line break ends a statement, unless an operator or a bracket follows. */
  private static final Pattern END_AFTER_LINE = Pattern.compile(END.pattern() + "|[\\p{L}_${!]");

  private final String text;
  private final Runnable check;
  private int at;
  private int values;

  /** The text is no literal. */
  public static final class Refused extends RuntimeException {
    /** How many characters were sound. */
    final int offset;

    private final String text;

    private Refused(String why, String text, int offset) {
      super(why, null, false, false);
      this.text = text;
      this.offset = offset;
    }

    /** Counting the lines takes as long as the script is, so it waits until someone asks. */
    @Override
    public String getMessage() {
      int line = 1;
      for (int end = text.indexOf('\n');
          end >= 0 && end < offset;
          end = text.indexOf('\n', end + 1)) {
        line++;
      }
      int column = offset - text.lastIndexOf('\n', offset - 1);
      return "line " + line + ", column " + column + ": " + super.getMessage();
    }
  }

  private ScriptLiteral(String text, Runnable check) {
    this.text = text;
    this.check = check;
  }

  /**
   * Throws {@link Refused} unless the whole text is one literal.
   *
   * @param check runs now and then, and may throw to stop the reading
   */
  static JsonNode read(String text, Runnable check) {
    // A comment either hides the literal from old parsers, or only stands before it.
    ScriptLiteral literal = new ScriptLiteral(text, check);
    while (true) {
      int start = literal.at;
      try {
        return literal.whole(0);
      } catch (Refused e) {
        literal.at = start;
        if (!literal.passComment() || literal.token(TEXT_END) != null) {
          throw e;
        }
        check.run();
      }
    }
  }

  /** Passes a whole comment of HTML, if one comes next. */
  private boolean passComment() {
    skipBlanks();
    int end = text.startsWith("<!--", at) ? text.indexOf("-->", at + 2) : -1;
    at = end < 0 ? at : end + "-->".length();
    return end >= 0;
  }

  /**
   * Reads the literal that an assignment has at this place. Throws {@link Refused} if its
   * expression goes on.
   */
  public static JsonNode assigned(String text, int start, Runnable check) {
    ScriptLiteral literal = new ScriptLiteral(text, check);
    literal.at = start;
    JsonNode value = literal.value(0);
    int end = literal.at;
    literal.skipBlanks();
    boolean newLine = text.substring(end, literal.at).chars().anyMatch(c -> endsLine((char) c));
    if (literal.token(newLine ? END_AFTER_LINE : END) == null) {
      throw literal.refused("the expression goes on, and has a value only if the script is run");
    }
    return value;
  }

  private JsonNode whole(int depth) {
    skipAll(OPENING);
    boolean called = token(CALLBACK) != null;
    JsonNode value = value(depth);
    if (called) {
      expect(')');
    }
    do {
      skipAll(CLOSING);
    } while (passComment());
    if (at < text.length()) {
      throw refused("there is more after the value");
    }
    return value;
  }

  private JsonNode value(int depth) {
    if (++values % 256 == 0) {
      check.run();
    }
    if (depth >= Json.MAX_DEPTH) {
      throw refused("it nests deeper than the limit of " + Json.MAX_DEPTH + " levels");
    } else if (take('{')) {
      return object(depth);
    } else if (take('[')) {
      ArrayNode list = Json.array();
      while (hasMember(']', list.isEmpty())) {
        list.add(value(depth + 1));
      }
      return list;
    } else if (take('(')) {
      JsonNode inner = value(depth + 1);
      expect(')');
      return inner;
    } else if (take('!')) {
      return BooleanNode.valueOf(number().signum() == 0);
    } else if (atQuote()) {
      return TextNode.valueOf(string());
    }
    boolean negative = take('-');
    boolean signed = negative || take('+');
    Matcher word = token(WORD);
    if (word != null) {
      return named(word, signed, depth);
    }
    BigDecimal number = number();
    return JsonText.number(negative ? number.negate() : number);
  }

  private ObjectNode object(int depth) {
    ObjectNode object = Json.object();
    while (hasMember('}', object.isEmpty())) {
      String key = key();
      expect(':');
      object.set(key, value(depth + 1));
    }
    return object;
  }

  private String key() {
    if (atQuote()) {
      return string();
    }
    Matcher bare = token(WORD);
    bare = bare != null ? bare : token(INDEX);
    if (bare == null) {
      throw refused("expected a key");
    }
    return bare.group();
  }

  /** Passes the comma before a further member, or the bracket after the last. */
  private boolean hasMember(char closer, boolean first) {
    if (!first && !take(',')) {
      expect(closer);
      return false;
    }
    return !take(closer);
  }

  private JsonNode named(Matcher word, boolean signed, int depth) {
    // JSON has no undefined, NaN or infinity.
    switch (signed && !word.group().equals("Infinity") ? "" : word.group()) {
      case "true", "false" -> {
        return BooleanNode.valueOf(word.group().equals("true"));
      }
      case "null", "undefined", "NaN", "Infinity" -> {
        return NullNode.instance;
      }
      case "void" -> {
        value(depth + 1);
        return NullNode.instance;
      }
      default -> {
        if (!signed && text.startsWith("JSON.parse(", word.start())) {
          at = word.start() + "JSON.parse(".length();
          return parsedString(depth);
        }
        at = word.start();
        throw refused(
            "'" + UserObject.shorten(word.group()) + "' has a value only if the script is run");
      }
    }
  }

  private JsonNode parsedString(int depth) {
    if (!atQuote()) {
      throw refused("expected a string");
    }
    String json = string();
    expect(')');
    try {
      return new ScriptLiteral(json, check).whole(depth + 1);
    } catch (Refused e) {
      throw refused("the string of JSON.parse is not JSON");
    }
  }

  private BigDecimal number() {
    Matcher number = token(NUMBER);
    if (number == null) {
      throw refused("expected a value");
    } else if (number.end() - number.start() > LONGEST_NUMBER) {
      throw refused("a number is longer than the limit of " + LONGEST_NUMBER + " characters");
    }
    String prefix = number.group("prefix");
    try {
      return prefix == null
          ? new BigDecimal(Objects.requireNonNullElse(number.group("whole"), number.group()))
          : new BigDecimal(
              new BigInteger(
                  number.group("digits"),
                  prefix.equalsIgnoreCase("x") ? 16 : prefix.equalsIgnoreCase("o") ? 8 : 2));
    } catch (NumberFormatException e) {
      throw refused("expected a number");
    }
  }

  private boolean atQuote() {
    skipBlanks();
    return at < text.length() && "\"'`".indexOf(text.charAt(at)) >= 0;
  }

  private String string() {
    char quote = text.charAt(at++);
    StringBuilder string = new StringBuilder();
    for (char c = inString(); c != quote; c = inString()) {
      if (c == '\\') {
        escape(string);
      } else if (quote == '`' && c == '$' && text.startsWith("{", at)) {
        throw refused("a template has a value only if the script is run");
      } else {
        string.append(c);
      }
    }
    return string.toString();
  }

  private char inString() {
    if (at == text.length()) {
      throw refused("a string is not closed");
    }
    return text.charAt(at++);
  }

  private void escape(StringBuilder string) {
    Matcher code = CODE.matcher(text).region(at, text.length());
    if (code.lookingAt()) {
      at = code.end();
      string.appendCodePoint(
          Integer.parseInt(code.group(code.start(1) >= 0 ? 1 : code.start(2) >= 0 ? 2 : 3), 16));
      return;
    }
    char c = inString();
    int named = "bfnrtv0".indexOf(c);
    boolean octal = c == '0' && at < text.length() && Character.isDigit(text.charAt(at));
    if (named >= 0 && !octal) {
      string.append("\b\f\n\r\t\u000B\0".charAt(named));
    } else if (Character.isLetterOrDigit(c)) {
      // JavaScript would drop the backslash of C:\path, which its author cannot have meant.
      throw refused("\\" + c + " is not an escape");
    } else if (c == '\r') {
      at += text.startsWith("\n", at) ? 1 : 0;
    } else if (!endsLine(c)) {
      string.append(c);
    }
  }

  private void skipAll(Pattern wrapping) {
    while (token(wrapping) != null) {
      check.run();
    }
  }

  private @Nullable Matcher token(Pattern pattern) {
    skipBlanks();
    Matcher matcher = pattern.matcher(text).region(at, text.length());
    if (!matcher.lookingAt()) {
      return null;
    }
    at = matcher.end();
    return matcher;
  }

  private boolean take(char wanted) {
    skipBlanks();
    boolean there = at < text.length() && text.charAt(at) == wanted;
    at += there ? 1 : 0;
    return there;
  }

  private void expect(char wanted) {
    if (!take(wanted)) {
      throw refused("expected '" + wanted + "'");
    }
  }

  private void skipBlanks() {
    while (at < text.length()) {
      char c = text.charAt(at);
      if (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF') {
        at++;
      } else if (text.startsWith("//", at)) {
        while (at < text.length() && !endsLine(text.charAt(at))) {
          at++;
        }
      } else if (text.startsWith("/*", at)) {
        int end = text.indexOf("*/", at + 2);
        if (end < 0) {
          throw refused("a comment is not closed");
        }
        at = end + 2;
      } else {
        return;
      }
    }
  }

  private static boolean endsLine(char c) {
    return c == '\n' || c == '\r' || c == '\u2028' || c == '\u2029';
  }

  private Refused refused(String why) {
    return new Refused(why, text, at);
  }
}
