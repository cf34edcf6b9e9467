package dev.weir.document;

import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds the literals that a script assigns to one name, outside its comments and strings. It runs
 * nothing. Thread-safe.
 */
public final class ScriptVariable {
  private static final String GLOBAL = "(?:window|self|globalThis)";

  /**
   * After one of these, a slash starts a regular expression, whose quotes and slashes mean nothing.
   */
  private static final String BEFORE_REGEX = "(,=:[!&|?{};+";

  private final String name;
  private final String lastPart;
  private final Pattern assignment;

  /** The name may have dots, and a leading {@code window.} means nothing. Null if it is no name. */
  public static @Nullable ScriptVariable of(String name) {
    List<String> parts =
        List.of(name.strip().replaceFirst("^" + GLOBAL + "\\.", "").split("\\.", -1));
    return parts.stream().allMatch(part -> part.matches("[\\p{L}\\p{N}_$]+"))
        ? new ScriptVariable(name, parts)
        : null;
  }

  private ScriptVariable(String name, List<String> parts) {
    this.name = name;
    lastPart = parts.get(parts.size() - 1);
    assignment =
        Pattern.compile(
            "(?:"
                + GLOBAL
                + member(parts.get(0))
                + "|"
                + Pattern.quote(parts.get(0))
                + ")"
                + parts.stream().skip(1).map(ScriptVariable::member).collect(Collectors.joining())
                + "\\s*+=(?![=>])");
  }

  private static String member(String name) {
    return "(?:\\.%1$s|\\[[\"']%1$s[\"']\\])".formatted(Pattern.quote(name));
  }

  /** Each assignment's value, or why it cannot be read. */
  public Matches in(String script, HeapShare heap) {
    if (!script.contains(lastPart)) {
      return Matches.none();
    }
    Matcher matcher = assignment.matcher(script);
    int[] at = {0};
    return () -> {
      at[0] = nextValue(script, at[0], matcher);
      return at[0] >= script.length() ? null : read(script, at[0], heap);
    };
  }

  /** Where the value of the next assignment starts, or the script's end. */
  private static int nextValue(String script, int from, Matcher assignment) {
    Deadline deadline = Deadline.current();
    char before = ';';
    int at = from;
    while (at < script.length()) {
      deadline.tick();
      char c = script.charAt(at);
      if (script.startsWith("//", at) || script.startsWith("/*", at)) {
        String end = script.charAt(at + 1) == '/' ? "\n" : "*/";
        int found = script.indexOf(end, at + 2);
        at = found < 0 ? script.length() : found + end.length();
        continue;
      } else if (Character.isJavaIdentifierPart(c)) {
        if (before != '.' && assignment.region(at, script.length()).lookingAt()) {
          return assignment.end();
        }
        int start = at;
        while (at < script.length() && Character.isJavaIdentifierPart(script.charAt(at))) {
          at++;
        }
        before = at - start == "return".length() && script.startsWith("return", start) ? ';' : c;
        continue;
      }
      boolean quotes =
          c == '"' || c == '\'' || c == '`' || (c == '/' && BEFORE_REGEX.indexOf(before) >= 0);
      at = quotes ? afterQuoted(script, at) : at + 1;
      before = Character.isWhitespace(c) ? before : c;
    }
    return script.length();
  }

  /** Passes a string or a regular expression. Only a template goes on over a line's end. */
  private static int afterQuoted(String script, int start) {
    char quote = script.charAt(start);
    boolean inClass = false;
    int at = start + 1;
    while (at < script.length()) {
      char c = script.charAt(at);
      at += c == '\\' ? 2 : 1;
      inClass = quote == '/' && (c == '[' || (inClass && c != ']'));
      if ((c == quote && !inClass) || (c == '\n' && quote != '`')) {
        break;
      }
    }
    return at;
  }

  private Match read(String script, int start, HeapShare heap) {
    return heap.buildBriefly(
        script.length() - start,
        () -> {
          try {
            return new Match.Value(
                ScriptLiteral.assigned(
                    script,
                    start,
                    () -> {
                      Deadline.current().check();
                      heap.checkTree();
                    }));
          } catch (ScriptLiteral.Refused e) {
            Deadline.current().check();
            return new Match.Unreadable(
                "the value of " + name + " is not a literal: " + e.getMessage());
          }
        });
  }

  @Override
  public String toString() {
    return name;
  }
}
