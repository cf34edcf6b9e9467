package dev.weir.document.partial;

import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** A page whose parser can be stopped between tokens. */
public interface GrowingTree {
  /** The tree so far. */
  Document document();

  /**
   * Parses on for a bit. Returns an element that is now complete, or else the document; null at the
   * page's end.
   */
  @Nullable Element next();

  /** About how many bytes have been read. */
  int position();

  /** True only if the parser will append nothing further within this element. */
  boolean isClosed(Element element);

  /** True only if it is too late for a {@code <frameset>} to remove the body. */
  boolean bodyStays();
}
