package dev.weir.document.partial;

import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The part of an HTML page that a query can see, and so the only nodes that need building: the
 * elements that pass a test, with the attributes that are read; all within those that are read
 * whole; and their ancestors, as bare elements. Every axis then leads to the same matches as in the
 * whole tree, and a tree with further nodes does too. Immutable.
 */
public final class Projection {
  public static final Projection ALL = new Builder().readAll().build();

  /** How much of an element is built. */
  public enum Share {
    /** The bare element, and that only if something within it is built. */
    NOTHING,
    /** The element, with the attributes that are read. */
    TAG,
    WHOLE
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

  private Projection(Builder from) {
    tests = Map.copyOf(from.tests);
    attributes = List.copyOf(from.attributes);
    ancestors = from.ancestors;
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
    Builder both = new Builder();
    for (Projection one : List.of(this, other)) {
      one.tests.forEach(both::keep);
      both.attributes.addAll(one.attributes);
      both.ancestors |= one.ancestors;
    }
    return both.build();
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

  /**
   * Collects what the parts of a query read. Nodes are described by a set of tests, one of which
   * each passes. Nodes that are built whole anyway need no description, so the set may be empty.
   */
  public static final class Builder {
    /** Describes the document. To read it whole is the same as to read every element whole. */
    public static final Set<ElementTest> DOCUMENT = Set.of(ElementTest.ANY);

    private final Map<ElementTest, Share> tests = new HashMap<>();
    private final Set<String> attributes = new HashSet<>();
    private boolean ancestors;

    /** Notes that such elements are looked for, and describes them. */
    public Set<ElementTest> find(ElementTest test) {
      keep(test, Share.TAG);
      return Set.of(test);
    }

    /** Notes that an attribute of this name is read, on whatever is found. */
    public void readAttribute(String name) {
      if (ElementTest.isAscii(name)) {
        attributes.add(name.toLowerCase(Locale.ROOT));
      } else {
        readAll();
      }
    }

    /** Notes that attributes are also read on the ancestors of whatever is found. */
    public void readAncestors() {
      ancestors = true;
    }

    /** Notes that the content or any attribute of these nodes may be read. */
    public void readWhole(Set<ElementTest> nodes) {
      nodes.forEach(test -> keep(test.passesAll() ? ElementTest.ANY : test, Share.WHOLE));
    }

    /** For whatever may read any part of the page. */
    public Builder readAll() {
      readWhole(DOCUMENT);
      return this;
    }

    private void keep(ElementTest test, Share share) {
      tests.merge(test, share, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    public Projection build() {
      return new Projection(this);
    }
  }
}
