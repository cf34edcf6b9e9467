package dev.weir.extract.html;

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
    final Name name;

    /** In SVG, every element is {@link Role#SVG}. */
    final Role role;

    private @Nullable Open outer;
    private boolean closed;

    private Open(Element element, Name name, Role role, @Nullable Open outer) {
      this.element = element;
      this.name = name;
      this.role = role;
      this.outer = outer;
    }

    boolean isClosed() {
      return closed;
    }
  }

  final Document document = new Document("");
  private Open current = new Open(document, Name.HTML, Role.HTML, null);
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

  private void count(Role role, int change) {
    paragraphs += role == Role.PARAGRAPH ? change : 0;
    templates += role == Role.TEMPLATE ? change : 0;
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

  Open open(Name name, @Nullable Attributes attributes) {
    return open(new Element(name.tag(), null, attributes), name, name.role);
  }

  Open open(Element element, Name name, Role role) {
    Irregular.unless(++depth < DEEPEST, "deep nesting");
    append(element);
    count(role, 1);
    current = new Open(element, name, role, current);
    return current;
  }

  /** Opens an element, and closes it again if it is void, as {@code br} is. */
  void start(Name name, @Nullable Attributes attributes) {
    Open open = open(name, attributes);
    if (name.tag().isEmpty()) {
      close(open);
    }
  }

  /** Adds an element that takes no further children. */
  void leaf(Name name, @Nullable Attributes attributes, @Nullable Node content) {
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
    count(open.role, -1);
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
    return find(name, open -> open.role.boundsScope());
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
