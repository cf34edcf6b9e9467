package dev.weir.recipe.value.markdown;

import dev.weir.document.reading.VisibleCopy;
import dev.weir.document.reading.VisibleText;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * Writes the blocks of a {@link VisibleCopy}: headings, paragraphs, lists, quotes, code and tables.
 * {@link Paragraph} writes what is inside them.
 */
public final class Markdown {
  /** Each level indents every line within it, so deeper lists and quotes are written without. */
  private static final int MOST_LEVELS = 32;

  private final UnaryOperator<@Nullable String> links;
  private final OutputBudget output;
  private final int level;

  /** Within a heading or a table's cell, where blocks run on in one line. */
  private final boolean oneLine;

  private final List<Block> blocks = new ArrayList<>();
  private final Paragraph paragraph;

  private Markdown(
      UnaryOperator<@Nullable String> links, OutputBudget output, int level, boolean oneLine) {
    this.links = links;
    this.output = output;
    this.level = level;
    this.oneLine = oneLine;
    paragraph = new Paragraph(output);
  }

  /**
   * Writes a text, or all or a part of a {@link VisibleCopy}.
   *
   * @param links makes a link absolute, or gives null for one that is to be left out
   */
  public static String of(Node root, HeapShare heap, UnaryOperator<@Nullable String> links) {
    Markdown writer = new Markdown(links, new OutputBudget(heap), 0, false);
    return Block.join(writer.write(List.of(root), InlineStyle.PLAIN), false);
  }

  private List<Block> write(List<Node> nodes, InlineStyle style) {
    nodes.forEach(node -> visit(node, style));
    endParagraph();
    return blocks;
  }

  private void visit(Node node, InlineStyle style) {
    Deadline.current().tick();
    if (Nodes.isText(node)) {
      paragraph.text(node.nodeValue(), style);
    } else if (node instanceof Element element && !inline(element, style)) {
      separate(element);
      paragraph.text(!style.code() && VisibleText.beginsOtherNumber(element) ? " " : "", style);
      if (oneLine || !block(element, style)) {
        InlineStyle inner = styleOf(element, style);
        Numbering numbering = element.nameIs("ol") ? new Numbering(element) : null;
        for (Node child : element.childNodes()) {
          if (numbering != null && child.nameIs("li")) {
            paragraph.text(" " + numbering.of(child) + ". ", InlineStyle.PLAIN);
          }
          visit(child, inner);
        }
        if (element.nameIs("a") && !element.attr("href").startsWith("#") && inner.link() != null) {
          label(element, inner);
        }
      }
      separate(element);
    }
  }

  /** Writes an element that has a form of its own within a line. Returns false for any other. */
  private boolean inline(Element element, InlineStyle style) {
    if (element.nameIs("br") && !oneLine) {
      if (!paragraph.lineBreak()) {
        endParagraph();
      }
    } else if (element.nameIs("img")) {
      String source = element.attr("src").isBlank() ? null : links.apply(element.attr("src"));
      if (source != null) {
        paragraph.image(element.attr("alt"), source, style);
      }
    } else if (element.nameIs("math") && element.hasAttr("alttext")) {
      formula(element, style);
    } else if (element.nameIs("input") && element.attr("type").equals("checkbox")) {
      // As the first thing in an item, it makes a task list.
      if (level > 0 && !oneLine && blocks.isEmpty() && paragraph.isEmpty()) {
        paragraph.raw(VisibleText.label(element), InlineStyle.PLAIN);
        paragraph.text(" ", InlineStyle.PLAIN);
      }
    } else {
      return false;
    }
    return true;
  }

  private void formula(Element math, InlineStyle style) {
    String tex = Escapes.tex(math.attr("alttext"));
    if (tex.isEmpty()) {
      return;
    } else if (oneLine || !math.attr("display").equals("block")) {
      paragraph.formula("$" + tex + "$", style);
      return;
    }
    output.reserve(tex.length());
    put(Block.Kind.OTHER, "$$" + tex + "$$");
  }

  /** A link or a cell that shows only icons is written as the words for them. */
  private void label(Element holder, InlineStyle style) {
    for (Node at = holder; at != null; at = Nodes.next(at, holder)) {
      Deadline.current().tick();
      boolean written =
          Nodes.isText(at)
              ? !at.nodeValue().isBlank()
              : (at.nameIs("img") && !at.attr("src").matches("(?is)\\s*+(?:data:.*)?"))
                  || (at.nameIs("a") && at.hasAttr("href") && !at.equals(holder));
      if (written) {
        return;
      }
    }
    paragraph.text(VisibleText.label(holder), style);
  }

  private void separate(Element element) {
    if (Nodes.isBlock(element) && oneLine) {
      paragraph.text(" ", InlineStyle.PLAIN);
    } else if (Nodes.isBlock(element)) {
      endParagraph();
    }
  }

  private void endParagraph() {
    add(Block.Kind.PARAGRAPH, paragraph.take(oneLine));
  }

  private void add(Block.Kind kind, String text) {
    if (!text.isEmpty()) {
      blocks.add(new Block(kind, text));
    }
  }

  /** In XML no element counts as a block, so a paragraph may still be open. */
  private void put(Block.Kind kind, String text) {
    endParagraph();
    add(kind, text);
  }

  private InlineStyle styleOf(Element element, InlineStyle outer) {
    if (!element.nameIs("a") || !element.hasAttr("href")) {
      return outer.within(element.normalName());
    }
    String link = links.apply(element.attr("href"));
    output.reserve(link == null ? 0 : link.length());
    return outer.withLink(link);
  }

  /** Writes an element that is a block with a form of its own. Returns false for any other. */
  private boolean block(Element element, InlineStyle style) {
    String name = element.normalName();
    switch (name) {
      case "h1", "h2", "h3", "h4", "h5", "h6" -> {
        String text = line(element, style).replaceFirst("(^| )(#+)$", "$1\\\\$2");
        put(Block.Kind.OTHER, text.isEmpty() ? "" : "#".repeat(name.charAt(1) - '0') + " " + text);
      }
      case "pre" -> put(Block.Kind.OTHER, CodeBlock.of(element, output));
      case "hr" -> put(Block.Kind.OTHER, "***");
      case "table" -> {
        return table(element, style);
      }
      case "blockquote", "ul", "ol", "menu" -> {
        if (level >= MOST_LEVELS) {
          return false;
        } else if (name.equals("blockquote")) {
          String text = Block.join(nested(element.childNodes(), style), false);
          put(Block.Kind.OTHER, output.indent(text, "> ", "> "));
        } else {
          MarkdownList.of(element, output, item -> nested(item, style))
              .forEach(list -> put(list.kind(), list.text()));
        }
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean table(Element element, InlineStyle style) {
    MarkdownTable table = MarkdownTable.of(element);
    if (table != null) {
      table.titles().forEach(title -> visit(title, style));
      put(Block.Kind.TABLE, table.write(output, cell -> line(cell, style)));
    }
    return table != null;
  }

  private String line(Element element, InlineStyle style) {
    Markdown line = new Markdown(links, output, level, true);
    line.label(element, style);
    return Block.join(line.write(element.childNodes(), style), false);
  }

  private List<Block> nested(List<Node> nodes, InlineStyle style) {
    return new Markdown(links, output, level + 1, false).write(nodes, style);
  }
}
