package dev.weir.document.html;

import java.util.Set;
import org.jsoup.parser.Parser;
import org.jsoup.parser.Tag;
import org.jsoup.parser.TagSet;

/** What tags do in a drawing that holds no HTML. */
final class SvgRules {
  private static final Set<String> HOLD_HTML = Set.of("title", "desc", "foreignobject");

  private final Tokenizer tokens;
  private final OpenElements tree;

  /** The page's own, as a tag remembers having closed itself, and is then written that way. */
  private final TagSet tags = TagSet.Html();

  SvgRules(Tokenizer tokens, OpenElements tree) {
    this.tokens = tokens;
    this.tree = tree;
  }

  boolean isOpen() {
    return tree.current().group == TagGroup.SVG;
  }

  void start(MarkupName name) {
    String spelled = name.inSvg(tokens.jsoupCalls).element();
    boolean holdsHtml = isOpen() && HOLD_HTML.contains(tree.current().name.text);
    if (spelled == null || holdsHtml || name.is("script") || name.is("font")) {
      throw new IrregularPage("HTML in a drawing");
    }
    Tag tag = tags.valueOf(spelled, Parser.NamespaceSvg);
    OpenElement open = tree.open(name, TagGroup.SVG, tag, tokens.attributes(true));
    if (tokens.selfClosing()) {
      tag.set(Tag.SeenSelfClose);
      tree.close(open);
    }
  }

  void end(MarkupName name) {
    OpenElement open = tree.find(name.text, at -> at.group != TagGroup.SVG);
    if (open != null && open.group == TagGroup.SVG) {
      tree.close(open);
    } else {
      // A stray end tag is common, as after <path/>. It must mean nothing to the HTML around.
      IrregularPage.unless(
          name.group == TagGroup.OTHER && tree.find(name.text, at -> false) == null,
          "HTML that ends a drawing");
    }
  }
}
