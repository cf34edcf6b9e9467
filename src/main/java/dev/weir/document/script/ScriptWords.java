package dev.weir.document.script;

import dev.weir.limit.Deadline;
import java.util.Set;

/**
 * Walks over the names in a script that are code: not in a comment, a string or a regular
 * expression, and not after a dot.
 */
final class ScriptWords {
  static final char TOP = ';';

  /**
   * After one of these, a slash starts a regular expression, whose quotes and slashes mean nothing.
   */
  private static final String BEFORE_REGEX = "(,=:[!&|?{};+>";

  private static final Set<String> STATEMENTS =
      Set.of("if", "while", "for", "return", "typeof", "case", "else");

  private final String script;
  private final Deadline deadline = Deadline.current();

  /**
   * The open brackets. A backtick stands for a template's placeholder, and {@code i} for the
   * parenthesis of an if or a loop.
   */
  private final StringBuilder open = new StringBuilder().append(TOP);

  private char before = TOP;
  private boolean afterStatement;

  /** Whether a condition or an arrow stands earlier in the present statement. */
  private boolean conditional;

  private boolean wordIsConditional;
  private int start;
  private int at;

  ScriptWords(String script) {
    this.script = script;
  }

  int start() {
    return start;
  }

  /** The bracket that the name stands in, or {@link #TOP}. */
  char innermost() {
    return open.charAt(open.length() - 1);
  }

  /** Whether the script comes to the name whenever it runs: outside all blocks and conditions. */
  boolean isCertain() {
    return innermost() == TOP && !wordIsConditional;
  }

  /** Goes to the next name. Returns false at the script's end. */
  boolean next() {
    while (at < script.length()) {
      deadline.tick();
      char c = script.charAt(at);
      if (script.startsWith("//", at) || script.startsWith("/*", at)) {
        String end = script.charAt(at + 1) == '/' ? "\n" : "*/";
        int found = script.indexOf(end, at + 2);
        at = found < 0 ? script.length() : found + end.length();
      } else if (Character.isWhitespace(c)) {
        // Without semicolons, a line that ends in a value ends its statement.
        conditional &= c != '\n' || innermost() != TOP || "a)]".indexOf(before) < 0;
        at++;
      } else if (!Character.isJavaIdentifierPart(c)) {
        at++;
        sign(c);
        afterStatement = false;
      } else if (word()) {
        return true;
      }
    }
    return false;
  }

  private boolean word() {
    boolean member = before == '.';
    start = at;
    while (at < script.length() && Character.isJavaIdentifierPart(script.charAt(at))) {
      at++;
    }
    String word = member ? "" : script.substring(start, at);
    afterStatement = STATEMENTS.contains(word);
    wordIsConditional = conditional;
    conditional |= innermost() == TOP && afterStatement && !word.equals("typeof");
    before = afterStatement ? TOP : 'a';
    return !member;
  }

  private void sign(char c) {
    boolean regex = c == '/' && BEFORE_REGEX.indexOf(before) >= 0;
    if (innermost() == TOP) {
      conditional = c != ';' && (conditional || "?&|>".indexOf(c) >= 0);
    }
    before = c;
    if (c == '"' || c == '\'' || c == '`' || regex) {
      passQuoted(c);
    } else if (c == '(' || c == '[' || c == '{') {
      open.append(c == '(' && afterStatement ? 'i' : c);
    } else if ((c == ')' || c == ']' || c == '}') && open.length() > 1) {
      char closed = innermost();
      open.setLength(open.length() - 1);
      before = closed == 'i' ? TOP : c;
      conditional &= closed != '{' || innermost() != TOP;
      if (closed == '`') {
        passQuoted('`');
      }
    }
  }

  /**
   * Passes a string or a regular expression. Only a template goes on over a line's end, and it
   * stops at a placeholder.
   */
  private void passQuoted(char quote) {
    boolean inClass = false;
    before = 'a';
    while (at < script.length()) {
      char c = script.charAt(at);
      at += c == '\\' ? 2 : 1;
      inClass = quote == '/' && (c == '[' || (inClass && c != ']'));
      if (quote == '`' && c == '$' && script.startsWith("{", at)) {
        at++;
        open.append('`');
        return;
      } else if ((c == quote && !inClass) || (c == '\n' && quote != '`')) {
        return;
      }
    }
  }
}
