package dev.weir.extract.html;

import org.jsoup.nodes.Attributes;
import org.jspecify.annotations.Nullable;

/** What tags do in a {@code noscript}, where jsoup nests them as written and lets none out. */
final class NoscriptRules {
  private final Tokens tokens;
  private final OpenElements tree;
  private boolean open;

  NoscriptRules(Tokens tokens, OpenElements tree) {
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

  void start(Name name, @Nullable Attributes attributes) {
    Irregular.unless(
        name.role != Role.RARE && name.role != Role.SVG && name.role != Role.NOSCRIPT,
        "a rare element in a noscript");
    if (name.role.isText()) {
      tree.leaf(name, attributes, tokens.selfClosing() ? null : tokens.content(name));
    } else {
      tree.start(name, attributes);
    }
  }

  void end(Name name) {
    tree.close(tree.find(name.text, at -> at.role == Role.NOSCRIPT));
    if (name.role == Role.NOSCRIPT) {
      open = false;
    }
  }
}
