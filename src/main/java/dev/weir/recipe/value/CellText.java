package dev.weir.recipe.value;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.document.reading.VisibleText;

/**
 * The text of a table's cell, which still knows what was struck out or set apart in it. A field
 * that converts the cell then gets the same answer as from the element.
 */
public final class CellText extends TextNode {
  private static final long serialVersionUID = 1;

  final transient VisibleText seen;

  private CellText(VisibleText seen) {
    super(seen.text());
    this.seen = seen;
  }

  public static TextNode of(VisibleText seen) {
    return seen.isPlain() ? TextNode.valueOf(seen.text()) : new CellText(seen);
  }
}
