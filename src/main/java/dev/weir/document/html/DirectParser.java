package dev.weir.document.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.document.partial.EarlyStopGoal;
import dev.weir.document.partial.Projection;
import java.nio.charset.Charset;
import java.util.List;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * Builds the very tree that jsoup's parser would, or a {@link Projection} of it. It reads bytes,
 * decodes only what it builds, and knows only the rules of HTML that add to the tree: implied tags,
 * stray end tags and formatting that carries over. A page that needs nodes moved, or anything rare,
 * makes it throw {@link IrregularPage}, and must go to jsoup. One thread only.
 */
public final class DirectParser {
  private static final int TOKENS_PER_CHECK = 128;

  private final Tokenizer tokens;
  private final Runnable check;
  private final OpenElements tree;
  private final Formatting formatting;
  private final PageOutline outline;
  private final TableRules tables;
  private final SvgRules svg;
  private final NoscriptRules noscript;
  private int count;
  private boolean bodyHasText;

  /**
   * The charset must be one that it {@link #reads}.
   *
   * @param start the place after any byte order mark
   * @param check runs now and then, and may throw to stop the parser
   */
  public DirectParser(
      byte[] bytes, int start, Charset charset, Projection projection, Runnable check) {
    this.tokens = new Tokenizer(new MarkupScanner(bytes, charset), start);
    this.check = check;
    this.tree = new OpenElements(projection);
    this.formatting = new Formatting(tree);
    this.outline = new PageOutline(tokens, tree);
    this.tables = new TableRules(tree, formatting, new BodyRules(tokens, tree, formatting));
    this.svg = new SvgRules(tokens, tree);
    this.noscript = new NoscriptRules(tokens, tree);
  }

  /** Whether it is a common charset in which every byte below 128 stands for that character. */
  public static boolean reads(Charset charset) {
    return charset.equals(UTF_8) || charset.name().startsWith("windows-125");
  }

  /** Parses to the page's end or, if there are goals, until all of them are settled. */
  public Document parse(List<EarlyStopGoal> goals) {
    if (goals.isEmpty()) {
      while (step()) {
        checkIfDue();
      }
    } else {
      tree.noteEnded();
      new EarlyStop(this, tokens).parse(goals);
    }
    return document();
  }

  /** The tree so far. */
  Document document() {
    return tree.document;
  }

  /**
   * Parses on for a bit. Returns an element that is now complete, or else the document; null at the
   * page's end.
   */
  @Nullable Element next() {
    Element ended = tree.takeEnded();
    for (; ended == null && step(); ended = tree.takeEnded()) {
      if (checkIfDue()) {
        return tree.document;
      }
    }
    return ended;
  }

  /** Counts a token, and says whether it was time for the check. */
  private boolean checkIfDue() {
    boolean due = ++count % TOKENS_PER_CHECK == 0;
    if (due) {
      check.run();
    }
    return due;
  }

  /** Whether the parser will append nothing further within this element. */
  boolean isClosed(Element element) {
    return !tree.growsIn(element) && !outline.isUnfinishedHead(element);
  }

  /** True only if it is too late for a {@code <frameset>} to remove the body. */
  boolean bodyStays() {
    return bodyHasText;
  }

  private boolean step() {
    switch (tokens.peek()) {
      case TEXT -> text();
      case START_TAG -> startTag(tokens.startTag());
      case END_TAG -> endTag(tokens.endTag());
      case COMMENT -> outline.comment(tokens.comment(svg.isOpen()));
      case DOCTYPE -> outline.doctype(tokens.doctype());
      case END -> {
        outline.finish();
        check.run();
        return false;
      }
    }
    return true;
  }

  private void text() {
    if (svg.isOpen() || noscript.isOpen()) {
      appendText();
    } else if (!outline.inContent()) {
      outline.text();
    } else if (tables.isBetweenCells()) {
      Node spaces = tokens.spaces();
      if (spaces == null) {
        tables.refuseBetweenCells();
      } else {
        tree.current().append(spaces);
      }
    } else {
      bodyHasText = bodyHasText || (!tree.inTemplate() && tokens.atLetter());
      formatting.reopen();
      appendText();
    }
  }

  private void appendText() {
    OpenElement parent = tree.current();
    parent.append(tokens.text(parent.whole));
  }

  private void startTag(MarkupName name) {
    if (svg.isOpen()) {
      svg.start(name);
    } else if (name.group == TagGroup.SVG && !noscript.isOpen()) {
      outline.start(name, null);
      tables.refuseBetweenCells();
      formatting.reopen();
      svg.start(name);
    } else {
      RawAttributes attributes = tokens.attributes(false);
      if (noscript.isOpen()) {
        noscript.start(name, attributes);
        return;
      }
      if (name.group == TagGroup.HEAD_VOID && attributes != null && name.is("base")) {
        outline.base(attributes);
      }
      if (!outline.start(name, attributes)) {
        tables.start(name, attributes);
        if (name.group == TagGroup.NOSCRIPT) {
          noscript.enter();
        }
      }
    }
  }

  private void endTag(MarkupName name) {
    if (svg.isOpen()) {
      svg.end(name);
    } else if (noscript.isOpen()) {
      noscript.end(name);
    } else if (!outline.end(name)) {
      IrregularPage.unless(
          tree.current().group != TagGroup.TEMPLATE || name.group == TagGroup.TEMPLATE,
          "a stray end tag in a template");
      tables.end(name);
    }
  }
}
