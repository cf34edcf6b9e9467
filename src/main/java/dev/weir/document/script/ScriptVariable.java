package dev.weir.document.script;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.ScriptLiteral;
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
      List<Assignment> unsure = ofTheName(all);
      return unsure.isEmpty()
          ? Matches.none()
          : Matches.of(theOnlyOne(read(unsure.get(0), heap), unsure.stream().skip(1), heap));
    } else if (!(value instanceof Match.Value)) {
      return Matches.of(value);
    }
    JsonNode json = ((Match.Value) value).json();
    certain.subList(last + 1, certain.size()).stream()
        .filter(one -> !one.members().isEmpty())
        .forEach(one -> set(json, one, heap));
    // Data from anywhere may fill a placeholder. Only a later assignment can replace a real value.
    boolean open = isPlaceholder(json);
    Stream<Assignment> others =
        all.subList(open ? 0 : all.indexOf(certain.get(last)), all.size()).stream()
            .filter(one -> !one.certain() && one.members().isEmpty())
            .filter(one -> open ? isData(literal(one, heap)) : one.global());
    return Matches.of(theOnlyOne(value, others, heap));
  }

  /**
   * Of values that may or may not be assigned, the literal on which they agree. Data says more than
   * what cannot be read, and that says more than a placeholder.
   */
  private Match theOnlyOne(Match first, Stream<Assignment> others, HeapShare heap) {
    Match chosen = first;
    for (Iterator<Assignment> each = others.iterator(); each.hasNext(); ) {
      Assignment other = each.next();
      JsonNode json = literal(other, heap);
      JsonNode held = chosen instanceof Match.Value known ? known.json() : null;
      if (held == null ? isData(json) : isPlaceholder(held) && (json == null || isData(json))) {
        chosen = read(other, heap);
      } else if (json != null && !isPlaceholder(json) && !json.equals(held)) {
        return new Match.Unreadable(
            "the scripts assign different values to %s, and only running them tells which counts; all: true gives each"
                .formatted(name));
      }
    }
    return chosen;
  }

  /** A word or a number that may be assigned is mostly a handler's, such as an error message. */
  private static boolean isData(@Nullable JsonNode json) {
    return json != null && !json.isEmpty();
  }

  private static boolean isNull(Match value) {
    return value instanceof Match.Value known && known.json().isNull();
  }

  /** As in {@code var state = null}, which other code is to fill. */
  private static boolean isPlaceholder(JsonNode json) {
    return json.isNull()
        || (json.isContainerNode() && json.isEmpty())
        || "".equals(json.textValue());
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
      JsonNode value = literal(assignment, heap);
      if (value != null || object.has(key)) {
        object.set(key, value);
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
    try {
      return new Match.Value(parse(assignment, heap));
    } catch (ScriptLiteral.Refused e) {
      return new Match.Unreadable("the value of " + name + " is not a literal: " + e.getMessage());
    }
  }

  /** Null if the value is no literal. */
  private static @Nullable JsonNode literal(Assignment assignment, HeapShare heap) {
    try {
      return parse(assignment, heap);
    } catch (ScriptLiteral.Refused e) {
      return null;
    }
  }

  private static JsonNode parse(Assignment assignment, HeapShare heap) {
    Deadline.current().check();
    String script = assignment.script();
    int start = assignment.start();
    return heap.buildBriefly(
        script.length() - start, () -> ScriptLiteral.assigned(script, start, heap::checkTree));
  }

  @Override
  public String toString() {
    return name;
  }
}
