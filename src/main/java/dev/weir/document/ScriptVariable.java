package dev.weir.document;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the literals that a script assigns to one name, outside its comments and strings. It runs
 * nothing. Thread-safe.
 */
public final class ScriptVariable {
  private static final String GLOBAL = "(?:window|self|globalThis)";

  private static final Pattern OF_GLOBAL = Pattern.compile(GLOBAL + "[.\\[]");

  private static final Pattern MEMBER =
      Pattern.compile("\\.([\\w$]++)|\\[[\"']([^\"'\\\\]*+)[\"']\\]");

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
    // x = x || {} only makes sure that there is one, and x = JSON.parse(x) only unpacks it.
    assignment =
        Pattern.compile(
            ("%1$s(?<members>(?:%2$s){0,8})\\s*+=(?![=>])"
                    + "(?!\\s*+(?:[\\w$.]++\\(\\s*+){0,3}%1$s\\k<members>\\s*+(?:\\|\\||\\?\\?|\\)|\\.split\\())")
                .formatted(target, MEMBER.pattern()));
  }

  private static String member(String name) {
    return "(?:\\.%1$s|\\[[\"']%1$s[\"']\\])".formatted(Pattern.quote(name));
  }

  /**
   * Where a value starts.
   *
   * @param members the keys after the name, as in {@code state.user.id = 7}
   * @param global it cannot be to a local variable of the same name
   * @param certain it runs whenever the script does
   */
  private record Assignment(
      String script, int start, List<String> members, boolean global, boolean certain) {}

  /** Each assignment's value, or why it cannot be read. */
  public Matches all(List<String> scripts, HeapShare heap) {
    return Matches.of(
        ofTheName(assignments(scripts)).stream().map(one -> read(one, heap)).iterator());
  }

  /**
   * The value that the scripts leave the variable with, or why only running them could tell. That
   * is the last one that they are certain to assign, with the members that they then set.
   */
  public Matches last(List<String> scripts, HeapShare heap) {
    List<Assignment> all = assignments(scripts);
    List<Assignment> certain = all.stream().filter(Assignment::certain).toList();
    int last = -1;
    Match value = null;
    // Scripts set a variable to null once they have used it, which takes nothing back.
    for (int i = certain.size() - 1; i >= 0 && (value == null || isNull(value)); i--) {
      if (certain.get(i).members().isEmpty()) {
        last = i;
        value = read(certain.get(i), heap);
      }
    }
    if (value == null) {
      return theOnlyOne(ofTheName(all).stream().map(one -> read(one, heap)));
    } else if (!(value instanceof Match.Value)) {
      return Matches.of(value);
    }
    JsonNode json = ((Match.Value) value).json();
    certain.subList(last + 1, certain.size()).stream()
        .filter(one -> !one.members().isEmpty())
        .forEach(one -> set(json, one, heap));
    // Any other assignment may fill a placeholder. Only a later one can replace a real value.
    boolean open = isPlaceholder(value);
    Stream<Match> others =
        all.subList(open ? 0 : all.indexOf(certain.get(last)), all.size()).stream()
            .filter(one -> !one.certain() && one.members().isEmpty() && (open || one.global()))
            .map(one -> read(one, heap))
            .filter(one -> !open || isData(one));
    return theOnlyOne(Stream.concat(Stream.of(value), others));
  }

  /** Of assignments that may or may not run, the literal on which they agree. */
  private Matches theOnlyOne(Stream<Match> values) {
    Match chosen = null;
    for (Iterator<Match> each = values.iterator(); each.hasNext(); ) {
      Match value = each.next();
      if (chosen == null || outranks(value, chosen)) {
        chosen = value;
      } else if (value instanceof Match.Value && !isPlaceholder(value) && !value.equals(chosen)) {
        return Matches.of(
            new Match.Unreadable(
                "the scripts assign different values to "
                    + name
                    + ", and only running them tells which counts; all: true gives each"));
      }
    }
    return chosen == null ? Matches.none() : Matches.of(chosen);
  }

  /** Data says more than what cannot be read, and that says more than a placeholder. */
  private static boolean outranks(Match value, Match other) {
    return isPlaceholder(other)
        ? isData(value) || value instanceof Match.Unreadable
        : isData(value) && other instanceof Match.Unreadable;
  }

  /** A word or a number that may be assigned is mostly a handler's, such as an error message. */
  private static boolean isData(Match value) {
    return value instanceof Match.Value known && !known.json().isEmpty();
  }

  private static boolean isNull(Match value) {
    return value instanceof Match.Value known && known.json().isNull();
  }

  /** As in {@code var state = null}, which other code is to fill. */
  private static boolean isPlaceholder(Match value) {
    return value instanceof Match.Value known
        && (known.json().isNull()
            || (known.json().isContainerNode() && known.json().isEmpty())
            || "".equals(known.json().textValue()));
  }

  /** A member that is set to something other than a literal no longer has its earlier value. */
  private void set(JsonNode root, Assignment assignment, HeapShare heap) {
    List<String> keys = assignment.members();
    JsonNode holder = root;
    for (String key : keys.subList(0, keys.size() - 1)) {
      holder = holder.path(key);
    }
    if (holder instanceof ObjectNode object) {
      String key = keys.get(keys.size() - 1);
      if (read(assignment, heap) instanceof Match.Value value) {
        object.set(key, value.json());
      } else if (object.has(key)) {
        object.putNull(key);
      }
    }
  }

  /** One inside a function may be to a local, so those count only if none is to the global. */
  private static List<Assignment> ofTheName(List<Assignment> all) {
    List<Assignment> whole = all.stream().filter(one -> one.members().isEmpty()).toList();
    List<Assignment> global = whole.stream().filter(Assignment::global).toList();
    return global.isEmpty() ? whole : global;
  }

  private List<Assignment> assignments(List<String> scripts) {
    List<Assignment> found = new ArrayList<>();
    for (String script : scripts.stream().filter(text -> text.contains(lastPart)).toList()) {
      Matcher matcher = assignment.matcher(script);
      for (ScriptWords words = new ScriptWords(script); words.next(); ) {
        if (matcher.region(words.start(), script.length()).lookingAt()) {
          boolean global =
              words.innermost() == ScriptWords.TOP
                  || OF_GLOBAL.matcher(matcher.group()).lookingAt();
          List<String> members =
              MEMBER
                  .matcher(matcher.group("members"))
                  .results()
                  .map(key -> key.group(key.group(1) != null ? 1 : 2))
                  .toList();
          // Within parentheses it is the default of a parameter.
          if (global || words.innermost() != '(') {
            found.add(new Assignment(script, matcher.end(), members, global, words.isCertain()));
          }
        }
      }
    }
    return found;
  }

  private Match read(Assignment assignment, HeapShare heap) {
    String script = assignment.script();
    int start = assignment.start();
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
