package dev.weir.document.html;

import java.util.Set;
import org.jsoup.nodes.Document;
import org.jspecify.annotations.Nullable;

/** What tags do in a page's body, apart from the parts of a table. */
final class BodyRules {
  /** A new list item closes the last one through these blocks alone. */
  private static final Set<String> WITHIN_ITEM = Set.of("address", "div", "p");

  /** jsoup looks no further than this for an open {@code dd} or {@code dt}. */
  private static final int DEFINITION_REACH = 24;

  private final Tokenizer tokens;
  private final OpenElements tree;
  private final Formatting formatting;

  /** The form that the next {@code </form>} ends, though it may be closed already. */
  private @Nullable OpenElement form;

  BodyRules(Tokenizer tokens, OpenElements tree, Formatting formatting) {
    this.tokens = tokens;
    this.tree = tree;
    this.formatting = formatting;
  }

  void start(MarkupName name, @Nullable RawAttributes attributes) {
    switch (name.group) {
      case HEAD, FRAME -> {}
      case HEAD_VOID, MEDIA_VOID -> tree.leaf(name, attributes, null);
      case HEAD_TEXT, BODY_TEXT -> {
        if (name.is("textarea")) {
          tokens.skipLineBreak();
        }
        tree.leaf(name, attributes, tokens.content(name));
      }
      case BLOCK, DIALOG, PARAGRAPH, HEADING, LIST_ITEM, DEFINITION, PREFORMATTED, RULE ->
          block(name, attributes);
      case TABLE -> {
        if (tree.document.quirksMode() != Document.QuirksMode.quirks) {
          tree.close(paragraph());
        }
        tree.open(name, attributes);
      }
      case FORM -> {
        if (mayOpenForm()) {
          tree.close(paragraph());
          openForm(name, attributes);
        }
      }
      case ANCHOR, FORMATTING -> {
        if (name.group == TagGroup.ANCHOR && formatting.close(name)) {
          IrregularPage.unless(tree.find("a", open -> false) == null, "a link within another");
        }
        formatting.open(name, attributes);
      }
      case TEMPLATE -> {
        tree.open(name, attributes);
        formatting.startAfresh();
      }
      case RUBY_PART -> {
        if (tree.inScope("ruby") != null) {
          closeImplied(name.is("rp") || name.is("rt") ? "rtc" : "");
        }
        tree.open(name, attributes);
      }
      case OTHER, OPTION, BUTTON, SELECT, OBJECT, NOSCRIPT, INPUT, INLINE_VOID ->
          inline(name, attributes);
      default -> throw new IrregularPage("a rare element");
    }
  }

  private void block(MarkupName name, @Nullable RawAttributes attributes) {
    TagGroup group = name.group;
    if (group == TagGroup.LIST_ITEM || group == TagGroup.DEFINITION) {
      OpenElement last =
          tree.innermost(open -> open.group.special && !WITHIN_ITEM.contains(open.name.text));
      if (last.group == group) {
        IrregularPage.unless(
            group == TagGroup.LIST_ITEM || tree.within(last) < DEFINITION_REACH,
            "a deep definition");
        tree.close(last);
      }
    }
    tree.close(paragraph());
    if (group == TagGroup.HEADING && tree.current().group == TagGroup.HEADING) {
      tree.close(tree.current());
    } else if (group == TagGroup.RULE && tree.inScope("select") != null) {
      closeImplied("");
    } else if (group == TagGroup.PREFORMATTED) {
      tokens.skipLineBreak();
    }
    tree.start(name, attributes);
  }

  private void inline(MarkupName name, @Nullable RawAttributes attributes) {
    TagGroup group = name.group;
    if (group == TagGroup.BUTTON) {
      tree.close(tree.inScope("button"));
    } else if (group == TagGroup.INPUT || group == TagGroup.SELECT) {
      IrregularPage.unless(tree.inScope("select") == null, "a control within a select");
    } else if (group == TagGroup.OPTION && tree.inScope("select") != null) {
      closeImplied(name.is("option") ? "optgroup" : "");
    } else if (group == TagGroup.OPTION && tree.current().name.is("option")) {
      tree.close(tree.current());
    }
    formatting.reopen();
    tree.start(name, attributes);
    if (group == TagGroup.OBJECT) {
      formatting.startAfresh();
    }
  }

  /** Forms do not nest: a second start tag is dropped. */
  boolean mayOpenForm() {
    IrregularPage.unless(!tree.inTemplate(), "a form in a template");
    return form == null;
  }

  OpenElement openForm(MarkupName name, @Nullable RawAttributes attributes) {
    form = tree.open(name, attributes);
    return form;
  }

  void end(MarkupName name) {
    switch (name.group) {
      case BLOCK, DIALOG, DEFINITION, PREFORMATTED, BUTTON, SELECT ->
          tree.close(tree.inScope(name.text));
      case PARAGRAPH -> {
        OpenElement open = paragraph();
        tree.close(open != null ? open : tree.open(name, null));
      }
      case LIST_ITEM ->
          tree.close(
              tree.find(
                  "li",
                  open -> open.group.boundsScope() || open.name.is("ul") || open.name.is("ol")));
      case HEADING -> {
        OpenElement open =
            tree.innermost(at -> at.group == TagGroup.HEADING || at.group.boundsScope());
        tree.close(open.group == TagGroup.HEADING ? open : null);
      }
      case FORM -> closeForm();
      case OBJECT -> {
        IrregularPage.unless(
            tree.inScope("name") == null, "jsoup keeps an object open within a name");
        closeAndResume(tree.inScope(name.text));
      }
      case TEMPLATE -> closeAndResume(tree.find(name.text, open -> false));
      default -> {
        boolean formats = name.group == TagGroup.ANCHOR || name.group == TagGroup.FORMATTING;
        if (name.is("br")) {
          inline(name, null);
        } else if (!formats || !formatting.close(name)) {
          tree.close(tree.find(name.text, open -> open.group.special));
        }
      }
    }
  }

  /** Closes an element within which formatting started afresh. */
  void closeAndResume(@Nullable OpenElement open) {
    if (open != null) {
      tree.close(open);
      formatting.resume();
    }
  }

  private void closeForm() {
    OpenElement ending = mayOpenForm() ? null : form;
    form = null;
    if (ending != null && tree.inScope("form") != null) {
      closeImplied("");
      if (!ending.closed) {
        tree.remove(ending);
      }
    }
  }

  private @Nullable OpenElement paragraph() {
    return !tree.inParagraph()
        ? null
        : tree.find("p", open -> open.group.boundsScope() || open.group == TagGroup.BUTTON);
  }

  /** Closes the innermost elements whose end tags may be left out, up to one of a name. */
  private void closeImplied(String except) {
    for (OpenElement open = tree.current(); !open.name.is(except); open = tree.current()) {
      switch (open.group) {
        case PARAGRAPH, LIST_ITEM, DEFINITION, OPTION, RUBY_PART -> tree.close(open);
        default -> {
          return;
        }
      }
    }
  }
}
