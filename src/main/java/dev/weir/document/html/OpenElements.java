package dev.weir.document.html;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Predicate;
import org.jsoup.nodes.Attributes;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/** The stack of open elements, under which the tree grows. At its bottom is the document. */
final class OpenElements {
  /** jsoup flattens what nests deeper than 512. */
  private static final int DEEPEST = 500;

  /** An element, and its place on the stack. */
  static final class Open {
    final Element element;
    final MarkupName name;

    /** In SVG, every element is {@link TagGroup#SVG}. */
    final TagGroup group;

    private @Nullable Open outer;
    private boolean closed;

    private Open(Element element, MarkupName name, TagGroup group, @Nullable Open outer) {
      this.element = element;
      this.name = name;
      this.group = group;
      this.outer = outer;
    }

    boolean isClosed() {
      return closed;
    }
  }

  final Document document = new Document("");
  private Open current = new Open(document, MarkupName.HTML, TagGroup.HTML, null);
  private int depth;
  private int paragraphs;
  private int templates;
  private final Deque<Element> ended = new ArrayDeque<>();
  private int followed;

  Open current() {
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
  int within(Open open) {
    int count = 0;
    for (Open at = current; at != open && at != null; at = at.outer) {
      count++;
    }
    return count;
  }

  void append(Node node) {
    current.element.appendChild(node);
    followed = ended.size();
  }

  Open open(MarkupName name, @Nullable Attributes attributes) {
    return open(new Element(name.tag(), null, attributes), name, name.group);
  }

  Open open(Element element, MarkupName name, TagGroup group) {
    IrregularPage.unless(++depth < DEEPEST, "deep nesting");
    append(element);
    count(group, 1);
    current = new Open(element, name, group, current);
    return current;
  }

  /** Opens an element, and closes it again if it is void, as {@code br} is. */
  void start(MarkupName name, @Nullable Attributes attributes) {
    Open open = open(name, attributes);
    if (name.tag().isEmpty()) {
      close(open);
    }
  }

  /** Adds an element that takes no further children. */
  void leaf(MarkupName name, @Nullable Attributes attributes, @Nullable Node content) {
    open(name, attributes);
    if (content != null) {
      append(content);
    }
    close(current);
  }

  /** Closes an open element and all within it. Null stands for none. */
  void close(@Nullable Open open) {
    while (open != null && !open.closed) {
      remove(current);
    }
  }

  /** Closes an open element alone. */
  @SuppressWarnings("ReferenceEquality") // Each place on the stack is one object.
  void remove(Open open) {
    Open outer = open.outer;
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
    ended.add(open.element);
  }

  /** The innermost open element that passes a test, else the document. */
  Open innermost(Predicate<Open> test) {
    Open at = current;
    while (at.outer != null && !test.test(at)) {
      at = at.outer;
    }
    return at;
  }

  /** The innermost open element of a name, unless it lies beyond one that the test stops at. */
  @Nullable Open find(String name, Predicate<Open> stop) {
    for (Open at = current; at.outer != null; at = at.outer) {
      if (at.name.is(name)) {
        return at;
      } else if (stop.test(at)) {
        break;
      }
    }
    return null;
  }

  @Nullable Open inScope(String name) {
    return find(name, open -> open.group.boundsScope());
  }

  /** Takes the next element that has ended and has had a node added after it, if there is one. */
  @Nullable Element takeEnded() {
    if (followed == 0) {
      return null;
    }
    followed--;
    return ended.remove();
  }
}
