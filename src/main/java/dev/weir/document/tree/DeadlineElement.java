package dev.weir.document.tree;

import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.util.List;
import org.jsoup.nodes.Attributes;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.parser.Tag;
import org.jspecify.annotations.Nullable;

/**
 * An element that ticks the deadline whenever its children are looked at. jsoup offers no other way
 * into a selector such as {@code :has(:has(…))}, which can run away within a single match.
 */
public final class DeadlineElement extends Element {
  private final Deadline deadline;

  public DeadlineElement(Tag tag, @Nullable Attributes attributes, Deadline deadline) {
    super(tag, null, attributes);
    this.deadline = deadline;
  }

  /** Swaps every element of a document for a watched one. */
  public static Document rebuild(Document document, HeapShare heap) {
    Deadline deadline = Deadline.current();
    for (Node at = document.firstChild(); at != null; at = Nodes.next(at, document)) {
      if (at instanceof Element plain) {
        heap.checkTree();
        Element watched =
            new DeadlineElement(
                plain.tag(), plain.attributesSize() == 0 ? null : plain.attributes(), deadline);
        List<Node> children = plain.childNodes();
        plain.empty().replaceWith(watched);
        children.forEach(watched::appendChild);
        at = watched;
      }
    }
    return document;
  }

  @Override
  protected List<Node> ensureChildNodes() {
    deadline.tick();
    return super.ensureChildNodes();
  }

  @Override
  public int childNodeSize() {
    deadline.tick();
    return super.childNodeSize();
  }

  @Override
  public String normalName() {
    deadline.tick();
    return super.normalName();
  }
}
