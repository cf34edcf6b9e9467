package dev.weir.document.partial;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The part of an HTML page that a query can see, and so the only nodes that need building: the
 * elements that pass a test, with the attributes that are read; all within those that are read
 * whole; and their ancestors, as bare elements. Every axis then leads to the same matches as in the
 * whole tree, and a tree with further nodes does too. Immutable.
 */
public final class Projection {
  public static final Projection ALL =
      new Projection(Map.of(ElementTest.ANY, Share.WHOLE), Set.of(), false);

  /** How much of an element is built. */
  public enum Share {
    /** The bare element, and that only if something within it is built. */
    NOTHING,
    /** The element, with the attributes that are read. */
    TAG,
    WHOLE;

    Share max(Share other) {
      return compareTo(other) >= 0 ? this : other;
    }
  }

  /** The attributes of a start tag. */
  public interface Written {
    /** False only if no attribute of this name has the text in its value, in any case. */
    boolean mayHold(String name, String text);
  }

  private record Rule(ElementTest test, Share share) {}

  private final Map<ElementTest, Share> tests;
  private final Map<String, Rule[]> byName = new HashMap<>();
  private final Rule[] forAnyName;
  private final boolean all;
  private final boolean ancestors;
  private final List<String> attributes;

  Projection(Map<ElementTest, Share> tests, Set<String> attributes, boolean ancestors) {
    this.tests = Map.copyOf(tests);
    this.attributes = List.copyOf(attributes);
    this.ancestors = ancestors;
    all = tests.get(ElementTest.ANY) == Share.WHOLE;
    forAnyName = rulesFor(ElementTest.ANY_NAME);
    tests.keySet().forEach(test -> byName.computeIfAbsent(test.name(), this::rulesFor));
  }

  /** The first that passes decides, so those that build more come first. */
  private Rule[] rulesFor(String name) {
    return tests.entrySet().stream()
        .map(entry -> new Rule(entry.getKey(), entry.getValue()))
        .filter(
            rule -> rule.test.name().equals(name) || rule.test.name().equals(ElementTest.ANY_NAME))
        .sorted(Comparator.comparing(Rule::share).reversed())
        .toArray(Rule[]::new);
  }

  /** What either of two queries can see. */
  public Projection plus(Projection other) {
    Map<ElementTest, Share> bothTests = new HashMap<>(tests);
    other.tests.forEach((test, share) -> bothTests.merge(test, share, Share::max));
    Set<String> bothAttributes = new HashSet<>(attributes);
    bothAttributes.addAll(other.attributes);
    return new Projection(bothTests, bothAttributes, ancestors || other.ancestors);
  }

  /** The names of those that are read, in lower case. */
  public List<String> attributes() {
    return attributes;
  }

  /** Whether the ancestors of what is built have those attributes too, and so are not bare. */
  public boolean readsAncestors() {
    return ancestors;
  }

  public Share shareOfDocument() {
    return all ? Share.WHOLE : Share.TAG;
  }

  /** For an element whose name is in lower case. */
  public Share shareOf(String name, @Nullable Written written) {
    for (Rule rule : byName.getOrDefault(name, forAnyName)) {
      ElementTest test = rule.test;
      if (test.attribute().isEmpty()
          || (written != null && written.mayHold(test.attribute(), test.text()))) {
        return rule.share;
      }
    }
    return Share.NOTHING;
  }
}
