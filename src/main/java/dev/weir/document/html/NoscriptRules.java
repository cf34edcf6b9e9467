package dev.weir.document.html;

import org.jspecify.annotations.Nullable;

/** What tags do in a {@code noscript}, where jsoup nests them as written and lets none out. */
final class NoscriptRules {
  private final Tokenizer tokens;
  private final OpenElements tree;
  private boolean open;

  NoscriptRules(Tokenizer tokens, OpenElements tree) {
    this.tokens = tokens;
    this.tree = tree;
  }

  /** The current element is a {@code noscript} that has just been opened. */
  void enter() {
    open = true;
  }

  boolean isOpen() {
    return open;
  }

  void start(MarkupName name, @Nullable RawAttributes attributes) {
    IrregularPage.unless(
        name.group != TagGroup.RARE
            && name.group != TagGroup.SVG
            && name.group != TagGroup.NOSCRIPT,
        "a rare element in a noscript");
    if (name.group.isText()) {
      tree.leaf(name, attributes, tokens.selfClosing() ? null : tokens.content(name));
    } else {
      tree.start(name, attributes);
    }
  }

  void end(MarkupName name) {
    tree.close(tree.find(name.text, at -> at.group == TagGroup.NOSCRIPT));
    if (name.group == TagGroup.NOSCRIPT) {
      open = false;
    }
  }
}
