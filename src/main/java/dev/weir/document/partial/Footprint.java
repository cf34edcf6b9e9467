package dev.weir.document.partial;

import dev.weir.document.partial.Projection.Share;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a query, or a part of one, can read of a page. The analyses of XPath and CSS go through a
 * selector from one {@link NodeSet} to the next, and note here what each step reads.
 *
 * <p>A footprint then says which nodes the parser must build, and whether anything outside the item
 * is read. The start tags of the item's ancestors do not count as outside, since even a stream has
 * them.
 */
public final class Footprint {
  private static final Set<String> MAY_BE_ROOT = Set.of("html", "body", ElementTest.ANY_NAME);

  private final Map<ElementTest, Share> elements = new HashMap<>();
  private final Set<String> attributes = new HashSet<>();
  private boolean ancestorAttributes;
  private boolean rootAttributes;

  /** The least depth of a node whose content is looked into. */
  private int highestRead = Integer.MAX_VALUE;

  private boolean looksUp;

  /** Notes that such elements are looked for, at this depth or below. */
  public NodeSet find(ElementTest test, int depth) {
    build(test, Share.TAG);
    looksUp |= depth < 0;
    return new NodeSet(Set.of(test), depth, null);
  }

  /** Notes a step to the document. */
  public NodeSet findDocument() {
    looksUp = true;
    return NodeSet.DOCUMENT.withDescent(null);
  }

  /** Notes that an attribute of these nodes is read; with no name, any of them. */
  public NodeSet readAttribute(NodeSet owners, @Nullable String name) {
    if (name != null && ElementTest.isAscii(name)) {
      attributes.add(name.toLowerCase(Locale.ROOT));
    } else {
      buildWhole(owners.elements());
    }
    rootAttributes |=
        owners.elements().isEmpty()
            || owners.elements().stream().map(ElementTest::name).anyMatch(MAY_BE_ROOT::contains);
    // An ancestor's attribute is as good as the item: all there, with nothing known around it.
    return new NodeSet(Set.of(), Math.max(0, owners.depth() + 1), owners.descent());
  }

  /** Notes that these attributes are read on whatever is found, and on its ancestors. */
  public void readInherited(String... names) {
    attributes.addAll(Set.of(names));
    ancestorAttributes = true;
  }

  /** Notes that something is looked for within a node of this depth. */
  public void lookInto(int depth) {
    highestRead = Math.min(highestRead, depth);
  }

  /** Notes that all within these nodes may be read. */
  public NodeSet read(NodeSet nodes) {
    buildWhole(nodes.elements());
    lookInto(nodes.depth());
    return new NodeSet(Set.of(), nodes.depth(), null);
  }

  /** For whatever may read any part of the page, or is not understood. */
  public void readAnything() {
    read(findDocument());
    rootAttributes = true;
  }

  /** Has these elements built with all within them. It says nothing of where they lie. */
  public void buildWhole(Set<ElementTest> tests) {
    tests.forEach(test -> build(test.passesAll() ? ElementTest.ANY : test, Share.WHOLE));
  }

  /** For a step whose depth is known, but not the nodes that it needs. */
  public void buildAll() {
    build(ElementTest.ANY, Share.WHOLE);
  }

  private void build(ElementTest test, Share share) {
    elements.merge(test, share, Share::max);
  }

  /** Adds the nodes and attributes that another reads. Its depths may count from another item. */
  public void include(Footprint other) {
    other.elements.forEach(this::build);
    attributes.addAll(other.attributes);
    ancestorAttributes |= other.ancestorAttributes;
    rootAttributes |= other.rootAttributes;
  }

  public Projection projection() {
    return new Projection(elements, attributes, ancestorAttributes);
  }

  /** Whether it reads nothing outside the item but the start tags of its ancestors. */
  public boolean staysInside() {
    return highestRead >= 0;
  }

  /** Whether it reads more of the item than its start tag. */
  public boolean readsContent() {
    return highestRead <= 0;
  }

  /** Whether it looks at an ancestor of the item. */
  public boolean looksUp() {
    return looksUp;
  }

  /** Whether it may read an attribute of {@code html} or {@code body}. */
  public boolean readsRootAttributes() {
    return rootAttributes;
  }
}
