package dev.weir.document.html;

import dev.weir.document.partial.Projection;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.parser.Tag;
import org.jspecify.annotations.Nullable;

/** The stack of open elements, under which the tree grows. At its bottom is the document. */
final class OpenElements {
  /** jsoup flattens what nests deeper than 512. */
  private static final int DEEPEST = 500;

  final Document document = new Document("");
  private final Projection projection;
  private OpenElement current;
  private int depth;
  private int paragraphs;
  private int templates;
  private final Deque<Element> ended = new ArrayDeque<>(0);
  private boolean notesEnded;

  OpenElements(Projection projection) {
    this.projection = projection;
    this.current = new OpenElement(document, projection);
  }

  OpenElement current() {
    return current;
  }

  /** Counted, as most tags ask, and most searches would run through the whole stack. */
  boolean inParagraph() {
    return paragraphs > 0;
  }

  boolean inTemplate() {
    return templates > 0;
  }

  private void count(TagGroup group, int change) {
    paragraphs += group == TagGroup.PARAGRAPH ? change : 0;
    templates += group == TagGroup.TEMPLATE ? change : 0;
  }

  /** How many elements are open within one. */
  @SuppressWarnings("ReferenceEquality") // Each place on the stack is one object.
  int within(OpenElement open) {
    int count = 0;
    for (OpenElement at = current; at != open && at != null; at = at.outer) {
      count++;
    }
    return count;
  }

  OpenElement open(MarkupName name, @Nullable RawAttributes attributes) {
    return open(name, name.group, name.tag(), attributes);
  }

  OpenElement open(MarkupName name, TagGroup group, Tag tag, @Nullable RawAttributes attributes) {
    return push(
        new OpenElement(
            current, name, group, tag, attributes, projection.shareOf(name.text, attributes)));
  }

  /** Opens a copy of an element that has been closed. */
  OpenElement reopen(OpenElement closed) {
    return push(
        new OpenElement(
            current, closed.name, closed.group, closed.tag, closed.attributes, closed.share));
  }

  private OpenElement push(OpenElement open) {
    IrregularPage.unless(++depth < DEEPEST, "deep nesting");
    open.project(projection);
    count(open.group, 1);
    current = open;
    return open;
  }

  /** Opens an element, and closes it again if it is void, as {@code br} is. */
  void start(MarkupName name, @Nullable RawAttributes attributes) {
    OpenElement open = open(name, attributes);
    if (open.tag.isEmpty()) {
      close(open);
    }
  }

  /** Adds an element that takes no further children. */
  void leaf(MarkupName name, @Nullable RawAttributes attributes, @Nullable Node content) {
    open(name, attributes).append(content);
    close(current);
  }

  /** Adds such an element to one that has been closed. */
  void lateLeaf(
      OpenElement parent,
      MarkupName name,
      @Nullable RawAttributes attributes,
      @Nullable Node content) {
    OpenElement before = current;
    current = parent;
    leaf(name, attributes, content);
    current = before;
  }

  /** Closes an open element and all within it. Null stands for none. */
  void close(@Nullable OpenElement open) {
    while (open != null && !open.closed) {
      remove(current);
    }
  }

  /** Closes an open element alone. */
  @SuppressWarnings("ReferenceEquality") // Each place on the stack is one object.
  void remove(OpenElement open) {
    OpenElement outer = open.outer;
    if (outer == null) {
      throw new IllegalStateException("the document stays open");
    } else if (open == current) {
      current = outer;
    } else {
      innermost(inner -> inner.outer == open).outer = outer;
    }
    open.closed = true;
    depth--;
    count(open.group, -1);
    Element element = open.element();
    if (notesEnded && element != null) {
      ended.add(element);
    }
  }

  /** The innermost open element that passes a test, else the document. */
  OpenElement innermost(Predicate<OpenElement> test) {
    OpenElement at = current;
    while (at.outer != null && !test.test(at)) {
      at = at.outer;
    }
    return at;
  }

  /** The innermost open element of a name, unless it lies beyond one that the test stops at. */
  @Nullable OpenElement find(String name, Predicate<OpenElement> stop) {
    for (OpenElement at = current; at.outer != null; at = at.outer) {
      if (at.name.is(name)) {
        return at;
      } else if (stop.test(at)) {
        break;
      }
    }
    return null;
  }

  @Nullable OpenElement inScope(String name) {
    return find(name, open -> open.group.boundsScope());
  }

  /** Whether what comes next would go into this element, or into one within it. */
  @SuppressWarnings("ReferenceEquality") // Nodes are equal only to themselves.
  boolean growsIn(Element element) {
    OpenElement at = current;
    while (at != null && at.element() != element) {
      at = at.parent;
    }
    return at != null;
  }

  /** From now on, keeps the elements for {@link #takeEnded}. */
  void noteEnded() {
    notesEnded = true;
  }

  /** Takes the next element that has been built and has ended, if there is one. */
  @Nullable Element takeEnded() {
    return ended.poll();
  }
}
