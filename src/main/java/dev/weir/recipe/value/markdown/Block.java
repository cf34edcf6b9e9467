package dev.weir.recipe.value.markdown;

import java.util.List;

/** One written block, with what its neighbours need to know of it. */
record Block(Kind kind, String text) {
  /** Ends a list. With only an empty line, the next list would go on with it, and its numbers. */
  static final String LIST_END = "<!-- -->";

  enum Kind {
    PARAGRAPH,
    LIST,
    TABLE,
    OTHER
  }

  /** With {@code inItem}, an inner list follows its text without an empty line, where it may. */
  static String join(List<Block> blocks, boolean inItem) {
    if (blocks.size() == 1) {
      return blocks.get(0).text;
    }
    StringBuilder text = new StringBuilder();
    Block before = null;
    for (Block block : blocks) {
      if (before != null) {
        text.append(block.gapAfter(before, inItem));
      }
      text.append(block.text);
      before = block;
    }
    return text.toString();
  }

  private String gapAfter(Block before, boolean inItem) {
    if (kind != Kind.LIST) {
      return "\n\n";
    } else if (before.kind == Kind.LIST && before.hasBullets() == hasBullets()) {
      return "\n\n" + LIST_END + "\n\n";
    }
    // Only these lists may interrupt a paragraph.
    boolean mayInterrupt = hasBullets() || text.startsWith("1. ");
    return inItem && mayInterrupt && before.kind != Kind.TABLE ? "\n" : "\n\n";
  }

  private boolean hasBullets() {
    return text.startsWith("- ");
  }
}
