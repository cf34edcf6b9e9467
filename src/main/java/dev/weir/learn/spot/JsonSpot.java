package dev.weir.learn.spot;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.Match;
import dev.weir.learn.selector.Candidate;
import dev.weir.learn.selector.Literals;
import dev.weir.learn.selector.Names;
import dev.weir.limit.Deadline;
import dev.weir.recipe.value.MatchText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * A value in JSON.
 *
 * @param parent the object or the list that holds it, or null at the top
 * @param key its name in an object, or null in a list
 * @param index its place in a list
 */
public record JsonSpot(
    JsonSource source, @Nullable JsonSpot parent, @Nullable String key, int index, JsonNode value)
    implements Spot {
  private static final int MOST_PATHS = 24;

  /** The members by which the objects of a list say what each of them is. */
  private static final Pattern NAMING_KEY =
      Pattern.compile(
          "(?i)name|key|label|title|@?type|kind|code|property(ID)?|currency|lang(uage)?|role|rel");

  /** Adds the texts, numbers and booleans of a source. */
  static void addAll(JsonSource source, List<Spot> spots) {
    Deque<JsonSpot> open =
        new ArrayDeque<>(List.of(new JsonSpot(source, null, null, 0, source.json())));
    for (JsonSpot at; (at = open.poll()) != null; ) {
      Deadline.current().tick();
      JsonSpot parent = at;
      if (at.value.isObject()) {
        at.value.forEachEntry(
            (name, member) -> open.add(new JsonSpot(source, parent, name, 0, member)));
      } else if (at.value.isArray()) {
        for (int i = 0; i < at.value.size(); i++) {
          open.add(new JsonSpot(source, parent, null, i, at.value.get(i)));
        }
      } else if (!at.value.isNull()) {
        spots.add(at);
      }
    }
  }

  @Override
  public Match match() {
    return new Match.Value(value);
  }

  @Override
  public String text() {
    return MatchText.spelledOut(match());
  }

  @Override
  public int length() {
    return text().length();
  }

  @Override
  public @Nullable Element element() {
    return null;
  }

  @Override
  public double cost() {
    return source.cost();
  }

  @Override
  public List<Candidate> selectors() {
    return selectors(false);
  }

  @Override
  public List<Candidate> listSelectors() {
    return selectors(true);
  }

  @Override
  public List<Candidate> selectorsBy(String part) {
    return List.of();
  }

  /** A JSONPath and its cost. */
  private record Path(String text, double cost) {}

  private List<Candidate> selectors(boolean many) {
    List<Path> paths = new ArrayList<>(paths(many));
    // A deep value is often the only one of its name, or of its own and its parent's.
    String tail = "";
    int depth = depth();
    for (JsonSpot at = this;
        at != null && at.parent != null && paths.size() < MOST_PATHS + 3;
        at = at.parent) {
      tail =
          (at.key != null ? Literals.member(at.key) : many ? "[*]" : "[" + at.index + "]") + tail;
      if (at.key != null && at.parent.parent != null) {
        paths.add(
            new Path(
                "$." + (tail.startsWith(".") ? "" : ".") + tail,
                (depth > 4 ? 0.7 : 0.9) + (tail.matches(".*\\[\\d+].*") ? 1.5 : 0)));
      }
    }
    return source.selectors().get().stream()
        .flatMap(
            keys ->
                paths.stream().map(path -> keys.with("jsonpath", path.text()).plus(path.cost())))
        .toList();
  }

  private int depth() {
    return (int) Stream.iterate(parent, Objects::nonNull, JsonSpot::parent).count();
  }

  private List<Path> paths(boolean many) {
    if (parent == null) {
      return List.of(new Path("$", 0));
    }
    List<Path> steps = steps(many);
    return parent.paths(many).stream()
        .flatMap(
            start ->
                steps.stream()
                    .map(step -> new Path(start.text() + step.text(), start.cost() + step.cost())))
        .sorted(Comparator.comparingDouble(Path::cost))
        .limit(MOST_PATHS / 2)
        .toList();
  }

  /** The ways from the parent to this value. */
  private List<Path> steps(boolean many) {
    if (key != null) {
      Path named = new Path(Literals.member(key), 0.08);
      boolean isId = (key.matches(".*\\d.*") && !Names.isStable(key)) || key.matches("\\d+");
      return isId ? List.of(new Path(named.text(), 2), new Path(".*", 0.6)) : List.of(named);
    }
    List<Path> steps = new ArrayList<>();
    steps.add(new Path("[" + index + "]", index == 0 ? 0.5 : 2));
    if (many) {
      steps.add(new Path("[*]", 0.1));
    }
    value.forEachEntry(
        (name, member) -> {
          if (NAMING_KEY.matcher(name).matches()
              && member.isTextual()
              && member.asText().length() <= 40) {
            steps.add(
                new Path(
                    "[?(@%s==%s)]"
                        .formatted(Literals.member(name), Literals.jsonpath(member.asText())),
                    0.45));
          }
        });
    return steps;
  }
}
