package dev.weir.document.html;

import static java.util.Objects.requireNonNull;

import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.DocumentType;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/** How far a page has come through its doctype, head and body, any of which it may leave out. */
final class PageOutline {
  private enum Phase {
    START,
    BEFORE_HTML,
    BEFORE_HEAD,
    IN_HEAD,
    AFTER_HEAD,
    IN_BODY,
    AFTER_BODY,
    AFTER_HTML
  }

  private final Tokenizer tokens;
  private final OpenElements tree;
  private final Document document;
  private Phase phase = Phase.START;

  private final OpenElement top;
  private @Nullable OpenElement html;

  private @Nullable OpenElement head;

  PageOutline(Tokenizer tokens, OpenElements tree) {
    this.tokens = tokens;
    this.tree = tree;
    this.document = tree.document;
    this.top = tree.current();
  }

  /** Whether tokens are content, as they are in a template wherever it stands. */
  boolean inContent() {
    return phase == Phase.IN_BODY || tree.inTemplate();
  }

  void doctype(String text) {
    if (phase != Phase.START) {
      return;
    }
    phase = Phase.BEFORE_HTML;
    if (text.equalsIgnoreCase("<!doctype html>")) {
      top.append(new DocumentType("html", "", ""));
    } else {
      Document alone = Jsoup.parse(text);
      document.quirksMode(alone.quirksMode());
      top.append(alone.childNode(0));
    }
  }

  /** The first absolute base is what a selector such as {@code [abs:href]} resolves against. */
  void base(RawAttributes attributes) {
    if (document.baseUri().isEmpty()) {
      document.setBaseUri(
          new Element("base").attr("href", attributes.all().get("href")).absUrl("href"));
    }
  }

  void comment(Node comment) {
    switch (phase) {
      case AFTER_BODY -> requireNonNull(html).append(comment);
      case AFTER_HTML -> top.append(comment);
      default -> tree.current().append(comment);
    }
  }

  /**
   * Outside the content, white space goes where a comment would, and other text starts the body.
   */
  void text() {
    Node spaces = tokens.spaces();
    if (spaces == null) {
      reach(Phase.IN_BODY, null);
    } else if (phase != Phase.START) {
      comment(spaces);
    }
  }

  /** Returns whether the tag has been dealt with. If not, it is content, and its place is open. */
  boolean start(MarkupName name, @Nullable RawAttributes attributes) {
    TagGroup group = name.group;
    if (group == TagGroup.HTML || group == TagGroup.BODY) {
      Phase opened = group == TagGroup.HTML ? Phase.BEFORE_HEAD : Phase.IN_BODY;
      IrregularPage.unless(isBefore(opened) && !tree.inTemplate(), "a late html or body tag");
      reach(opened, attributes);
      return true;
    } else if (inContent()) {
      return false;
    } else if (group == TagGroup.HEAD && isBefore(Phase.IN_BODY)) {
      if (isBefore(Phase.IN_HEAD)) {
        reach(Phase.IN_HEAD, attributes);
      }
      return true;
    }
    boolean ofHead =
        group == TagGroup.HEAD_VOID || group == TagGroup.HEAD_TEXT || group == TagGroup.TEMPLATE;
    if (ofHead && phase == Phase.AFTER_HEAD) {
      IrregularPage.unless(group != TagGroup.TEMPLATE, "a template after the head");
      tree.lateLeaf(
          requireNonNull(head), name, attributes, group.isText() ? tokens.content(name) : null);
      return true;
    }
    boolean inHead = (ofHead || group == TagGroup.NOSCRIPT) && isBefore(Phase.AFTER_HEAD);
    reach(inHead ? Phase.IN_HEAD : Phase.IN_BODY, null);
    return false;
  }

  /** Returns whether the tag has been dealt with. If not, it is content. */
  boolean end(MarkupName name) {
    TagGroup group = name.group;
    boolean endsPage = group == TagGroup.BODY || group == TagGroup.HTML;
    if (inContent() && !endsPage) {
      return false;
    } else if (isBefore(Phase.IN_BODY) && !endsPage && !name.is("br")) {
      boolean endsHead = group == TagGroup.HEAD && isBefore(Phase.AFTER_HEAD);
      if (endsHead || phase == Phase.START) {
        reach(endsHead ? Phase.AFTER_HEAD : Phase.BEFORE_HTML, null);
      }
      return true;
    }
    if (endsPage) {
      IrregularPage.unless(
          tree.innermost(open -> open.group.boundsScope()).group == TagGroup.HTML,
          "the body ends within a table, an object or a template");
    }
    reach(Phase.IN_BODY, null);
    if (endsPage) {
      phase = group == TagGroup.BODY ? Phase.AFTER_BODY : Phase.AFTER_HTML;
    }
    return endsPage;
  }

  /** Whether it is the head, which takes further children until the body starts. */
  @SuppressWarnings("ReferenceEquality") // Nodes are equal only to themselves.
  boolean isUnfinishedHead(Element element) {
    return isBefore(Phase.IN_BODY) && head != null && head.element() == element;
  }

  /** Every page has a head and a body. */
  void finish() {
    if (isBefore(Phase.IN_BODY)) {
      IrregularPage.unless(
          tree.find("noscript", open -> false) == null && !tree.inTemplate(),
          "the page ends within its head");
      reach(Phase.IN_BODY, null);
    }
  }

  /** Opens and closes what comes before a phase. The attributes are for the last one opened. */
  private void reach(Phase wanted, @Nullable RawAttributes attributes) {
    for (Phase next : Phase.values()) {
      if (!isBefore(next) || next.compareTo(wanted) > 0) {
        continue;
      }
      RawAttributes own = next == wanted ? attributes : null;
      switch (next) {
        case BEFORE_HTML -> document.quirksMode(Document.QuirksMode.quirks);
        case BEFORE_HEAD -> html = tree.open(MarkupName.HTML, own);
        case IN_HEAD -> head = tree.open(MarkupName.HEAD, own);
        case AFTER_HEAD -> tree.close(tree.current());
        default -> tree.open(MarkupName.BODY, own);
      }
    }
    phase = wanted;
  }

  private boolean isBefore(Phase other) {
    return phase.compareTo(other) < 0;
  }
}
