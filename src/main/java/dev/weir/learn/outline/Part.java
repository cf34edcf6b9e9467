package dev.weir.learn.outline;

import dev.weir.document.tree.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;
import org.jspecify.annotations.Nullable;

/** An element of an {@link Outline}, with the measures of all that is in it. */
public final class Part {
  private static final int MOST_CLASSES = 24;
  private static final int LONGEST_CLASS_LIST = 1000;

  private final Element element;
  private final @Nullable Part parent;
  private final int position;
  private final int order;
  private final boolean hidden;
  private final Set<String> classes;
  private final List<Part> children = new ArrayList<>();
  private final Shape shape = new Shape();
  private int ownText;
  private int text;
  private int linkText;
  private int values;
  private int links;

  Part(Element element, @Nullable Part parent, int order, boolean hidden) {
    this.element = element;
    this.parent = parent;
    this.order = order;
    this.hidden = hidden;
    classes = classesOf(element);
    position = parent == null ? 0 : parent.children.size();
    if (parent != null) {
      parent.children.add(this);
    }
  }

  public Element element() {
    return element;
  }

  public String tag() {
    return element.normalName();
  }

  public @Nullable Part parent() {
    return parent;
  }

  public List<Part> children() {
    return children;
  }

  /** Its index among its parent's {@link #children}. */
  public int position() {
    return position;
  }

  /** Its index in {@link Outline#parts}. */
  public int order() {
    return order;
  }

  /** The sibling so many places later, or earlier if the distance is negative. */
  public @Nullable Part sibling(int distance) {
    int at = position + distance;
    return parent == null || at < 0 || at >= parent.children.size()
        ? null
        : parent.children.get(at);
  }

  /** Whether the element itself is out of sight, whatever holds for its ancestors. */
  public boolean isHidden() {
    return hidden;
  }

  /** Its class names without their digits, which number an item or alternate its colour. */
  public Set<String> classes() {
    return classes;
  }

  public Shape shape() {
    return shape;
  }

  /** The number of characters that stand directly in it, without white space. */
  public int ownText() {
    return ownText;
  }

  /** The number of characters in it, without white space and without its hidden parts. */
  public int text() {
    return text;
  }

  /** How much of the {@link #text} is in links. */
  public int linkText() {
    return linkText;
  }

  /** How many separate texts and images it shows. A paragraph with its emphasis is one text. */
  public int values() {
    return values;
  }

  /** How many links to other pages it has. */
  public int links() {
    return links;
  }

  /** Whether a child stands on lines of its own. */
  public boolean hasBlocks() {
    return children.stream().anyMatch(child -> Nodes.isBlock(child.element));
  }

  public boolean isLink() {
    return element.nameIs("a") && element.hasAttr("href");
  }

  /** Its children must have been measured. */
  void measure() {
    for (Node node = element.firstChild(); node != null; node = node.nextSibling()) {
      if (node instanceof TextNode words) {
        ownText += (int) words.getWholeText().chars().filter(c -> !Nodes.isSpace((char) c)).count();
      }
    }
    text = ownText;
    shape.add("", tag());
    classes.forEach(name -> shape.add(".", name));
    int inline = 0;
    for (Part child : children) {
      shape.add(tag(), child.tag());
      shape.addAll(child.shape);
      if (!child.hidden) {
        text += child.text;
        linkText += child.linkText;
        links += child.links;
        values += child.values;
        inline += Nodes.isBlock(child.element) ? 0 : child.values;
      }
    }
    boolean runningText = ownText > 60 && 2 * ownText > text;
    values += (ownText > 0 || element.nameIs("img") ? 1 : 0) - (runningText ? inline : 0);
    if (element.nameIs("pre")) {
      values = Math.min(values, 1);
    }
    if (isLink()) {
      links += element.attr("href").startsWith("#") ? 0 : 1;
      linkText = text;
    }
  }

  private static Set<String> classesOf(Element element) {
    String names = element.attr("class");
    if (names.isEmpty()) {
      return Set.of();
    }
    Set<String> classes = new TreeSet<>();
    StringBuilder name = new StringBuilder();
    int end = Math.min(names.length(), LONGEST_CLASS_LIST);
    for (int at = 0; at <= end && classes.size() < MOST_CLASSES; at++) {
      char c = at < end ? names.charAt(at) : ' ';
      if (c > ' ' && !Character.isDigit(c)) {
        name.append(c);
      } else if (c <= ' ' && !name.isEmpty()) {
        classes.add(name.toString());
        name.setLength(0);
      }
    }
    return classes;
  }
}
