package dev.weir.extract.html;

import dev.weir.extract.html.OpenElements.Open;
import java.util.Set;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.parser.Tag;
import org.jsoup.parser.TagSet;

/** What tags do in a drawing that holds no HTML. */
final class SvgRules {
  private static final Set<String> HOLD_HTML = Set.of("title", "desc", "foreignobject");

  private final Tokens tokens;
  private final OpenElements tree;
  private final Detours detours;

  /** The page's own, as a tag remembers having closed itself, and is then written that way. */
  private final TagSet tags = TagSet.Html();

  SvgRules(Tokens tokens, OpenElements tree, Detours detours) {
    this.tokens = tokens;
    this.tree = tree;
    this.detours = detours;
  }

  boolean isOpen() {
    return tree.current().role == Role.SVG;
  }

  void start(Name name) {
    String spelled = name.inSvg(detours).element();
    boolean holdsHtml = isOpen() && HOLD_HTML.contains(tree.current().name.text);
    if (spelled == null || holdsHtml || name.is("script") || name.is("font")) {
      throw new Irregular("HTML in a drawing");
    }
    Tag tag = tags.valueOf(spelled, Parser.NamespaceSvg);
    Element element =
        new Element(tag, null, tokens.attributes(key -> key.inSvg(detours).attribute()));
    Open open = tree.open(element, name, Role.SVG);
    if (tokens.selfClosing()) {
      tag.set(Tag.SeenSelfClose);
      tree.close(open);
    }
  }

  void end(Name name) {
    Open open = tree.find(name.text, at -> at.role != Role.SVG);
    if (open != null && open.role == Role.SVG) {
      tree.close(open);
    } else {
      // A stray end tag is common, as after <path/>. It must mean nothing to the HTML around.
      Irregular.unless(
          name.role == Role.OTHER && tree.find(name.text, at -> false) == null,
          "HTML that ends a drawing");
    }
  }
}
