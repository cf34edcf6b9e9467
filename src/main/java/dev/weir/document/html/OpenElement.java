package dev.weir.document.html;

import static java.util.Objects.requireNonNull;

import dev.weir.document.partial.Projection;
import java.util.List;
import org.jsoup.nodes.Attributes;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.parser.Tag;
import org.jspecify.annotations.Nullable;

/**
 * An element that has been opened, and its place on the stack. Its node is built only if the {@link
 * Projection} wants it, or something within it.
 */
final class OpenElement {
  final MarkupName name;

  /** In SVG, every element is {@link TagGroup#SVG}. */
  final TagGroup group;

  final Tag tag;
  final @Nullable RawAttributes attributes;

  /** What the projection wants of it, wherever it stands. */
  final Projection.Share share;

  /** Whether all within it is built. */
  final boolean whole;

  /** In the tree. Null for the document. */
  final @Nullable OpenElement parent;

  /** On the stack. That is the parent, unless the parent has been closed alone. */
  @Nullable OpenElement outer;

  boolean closed;
  private @Nullable Element element;

  /** The attributes that it gets if it is built only as an ancestor; null for none. */
  private @Nullable List<String> asAncestor;

  OpenElement(Document document, Projection projection) {
    this(null, MarkupName.HTML, TagGroup.HTML, document.tag(), null, projection.shareOfDocument());
    element = document;
  }

  OpenElement(
      @Nullable OpenElement parent,
      MarkupName name,
      TagGroup group,
      Tag tag,
      @Nullable RawAttributes attributes,
      Projection.Share share) {
    this.parent = parent;
    this.outer = parent;
    this.name = name;
    this.group = group;
    this.tag = tag;
    this.attributes = attributes;
    this.share = share;
    this.whole = share == Projection.Share.WHOLE || (parent != null && parent.whole);
  }

  /** Its node, if that has been built. */
  @Nullable Element element() {
    return element;
  }

  /** Builds its node now, if the projection wants it. */
  void project(Projection projection) {
    asAncestor = projection.readsAncestors() ? projection.attributes() : null;
    if (whole) {
      build(attributes == null ? null : attributes.all());
    } else if (share == Projection.Share.TAG) {
      build(attributes == null ? null : attributes.only(projection.attributes()));
    }
  }

  /** Adds a text or a comment, if all within this element is wanted. */
  void append(@Nullable Node content) {
    if (whole && content != null) {
      node().appendChild(content);
    }
  }

  /** Its node, which is built as an ancestor if the projection has left it out so far. */
  private Element node() {
    return element != null
        ? element
        : build(attributes == null || asAncestor == null ? null : attributes.only(asAncestor));
  }

  private Element build(@Nullable Attributes decoded) {
    Element built = new Element(tag, null, decoded);
    requireNonNull(parent).node().appendChild(built);
    element = built;
    return built;
  }
}
