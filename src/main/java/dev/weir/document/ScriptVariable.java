package dev.weir.document;

import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.util.ArrayList;
import java.util.Iterator;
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

  private static final Pattern OF_GLOBAL = Pattern.compile(GLOBAL + "[.\\[]");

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
    String target =
        "(?:"
            + GLOBAL
            + member(parts.get(0))
            + "|"
            + Pattern.quote(parts.get(0))
            + ")"
            + parts.stream().skip(1).map(ScriptVariable::member).collect(Collectors.joining());
    // x = x || {} only makes sure that there is one.
    assignment =
        Pattern.compile(target + "\\s*+=(?![=>])(?!\\s*+" + target + "\\s*+(?:\\|\\||\\?\\?))");
  }

  private static String member(String name) {
    return "(?:\\.%1$s|\\[[\"']%1$s[\"']\\])".formatted(Pattern.quote(name));
  }

  /**
   * Each assignment's value, or why it cannot be read. One inside a function may be to a local of
   * the same name, so those count only if no script assigns to the global.
   */
  public Matches in(List<String> scripts, HeapShare heap) {
    record Place(String script, int start) {}
    List<Place> global = new ArrayList<>();
    List<Place> inner = new ArrayList<>();
    for (String script : scripts.stream().filter(text -> text.contains(lastPart)).toList()) {
      Matcher matcher = assignment.matcher(script);
      for (ScriptWords words = new ScriptWords(script); words.next(); ) {
        if (matcher.region(words.start(), script.length()).lookingAt()) {
          boolean isGlobal =
              words.innermost() == ScriptWords.TOP
                  || OF_GLOBAL.matcher(matcher.group()).lookingAt();
          // Within parentheses it is the default of a parameter.
          if (isGlobal || words.innermost() != '(') {
            (isGlobal ? global : inner).add(new Place(script, matcher.end()));
          }
        }
      }
    }
    Iterator<Place> places = (global.isEmpty() ? inner : global).iterator();
    return () -> {
      Place place = places.hasNext() ? places.next() : null;
      return place == null ? null : read(place.script(), place.start(), heap);
    };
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
