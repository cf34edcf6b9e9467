package dev.weir.value.markdown;

import dev.weir.document.Nodes;
import dev.weir.limit.Deadline;
import dev.weir.limit.HeapShare;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.select.NodeFilter;
import org.jspecify.annotations.Nullable;

/**
 * Writes a node's blocks: headings, paragraphs, lists, quotes, code and tables. {@link Paragraph}
 * writes what is inside them.
 */
public final class Markdown {
  /** Each level indents every line within it, so deeper lists and quotes are written without. */
  private static final int MOST_LEVELS = 32;

  private static final Set<String> UNSEEN =
      Set.of(
          "head",
          "script",
          "style",
          "template",
          "noscript",
          "svg",
          "iframe",
          "select",
          "textarea",
          "annotation",
          "annotation-xml");
  private static final Pattern LANGUAGE =
      Pattern.compile(
          "(?:^|\\s)(?:language|lang|highlight(?:-source)?)-(?!default|none|text)([\\w+#-]{1,30})(?!\\S)");
  private static final Pattern LIST_START = Pattern.compile("(?:-|1\\.) ");

  private final UnaryOperator<@Nullable String> links;
  private final HeapShare heap;
  private final int level;

  /** Within a heading or a table's cell, where blocks run on in one line. */
  private final boolean oneLine;

  private final List<String> blocks = new ArrayList<>();
  private final Paragraph paragraph;

  private Markdown(
      UnaryOperator<@Nullable String> links, HeapShare heap, int level, boolean oneLine) {
    this.links = links;
    this.heap = heap;
    this.level = level;
    this.oneLine = oneLine;
    paragraph = new Paragraph();
  }

  /**
   * Writes a node. {@code links} makes a link absolute, or gives null for one that is to be left
   * out
   */
  public static String of(Node root, HeapShare heap, UnaryOperator<@Nullable String> links) {
    return String.join(
        "\n\n", new Markdown(links, heap, 0, false).write(List.of(root), Paragraph.Style.PLAIN));
  }

  private List<String> write(List<Node> nodes, Paragraph.Style style) {
    nodes.forEach(node -> visit(node, style));
    endParagraph();
    return blocks;
  }

  private void visit(Node node, Paragraph.Style style) {
    Deadline.current().tick();
    if (Nodes.isText(node)) {
      paragraph.text(node.nodeValue(), style);
    } else if (node instanceof Element element && !UNSEEN.contains(element.normalName())) {
      if (element.nameIs("br") && !oneLine) {
        if (!paragraph.lineBreak()) {
          endParagraph();
        }
      } else if (element.nameIs("img")) {
        image(element, style);
      } else {
        separate(element);
        if (oneLine || !block(element, style)) {
          Paragraph.Style inner = styleOf(element, style);
          element.childNodes().forEach(child -> visit(child, inner));
        }
        separate(element);
      }
    }
  }

  private void separate(Element element) {
    if (Nodes.isBlock(element) && oneLine) {
      paragraph.text(" ", Paragraph.Style.PLAIN);
    } else if (Nodes.isBlock(element)) {
      endParagraph();
    }
  }

  private void endParagraph() {
    String text = paragraph.take(oneLine);
    // A link around many blocks is repeated in each, so the text can far outgrow its page.
    heap.addValue(text.length());
    add(text);
  }

  private void add(String block) {
    if (!block.isEmpty()) {
      blocks.add(block);
    }
  }

  private Paragraph.Style styleOf(Element element, Paragraph.Style outer) {
    return switch (element.normalName()) {
      case "b", "strong" -> new Paragraph.Style(outer.link(), true, outer.italic(), outer.code());
      case "i", "em" -> new Paragraph.Style(outer.link(), outer.bold(), true, outer.code());
      case "code", "kbd", "samp", "tt", "pre" ->
          new Paragraph.Style(outer.link(), outer.bold(), outer.italic(), true);
      case "a" ->
          element.hasAttr("href")
              ? new Paragraph.Style(
                  links.apply(element.attr("href")), outer.bold(), outer.italic(), outer.code())
              : outer;
      default -> outer;
    };
  }

  /** A page that loads its images late has their addresses in {@code data-src}. */
  private void image(Element image, Paragraph.Style style) {
    Stream.of("data-src", "src")
        .map(image::attr)
        .filter(link -> !link.isBlank())
        .map(links)
        .filter(Objects::nonNull)
        .findFirst()
        .ifPresent(source -> paragraph.image(image.attr("alt"), source, style));
  }

  /** Writes an element that has a form of its own. Returns false for any other. */
  private boolean block(Element element, Paragraph.Style style) {
    String name = element.normalName();
    if (name.length() == 2
        && name.charAt(0) == 'h'
        && name.charAt(1) >= '1'
        && name.charAt(1) <= '6') {
      String text = line(element, style).replaceFirst("(^| )(#+)$", "$1\\\\$2");
      put(text.isEmpty() ? "" : "#".repeat(name.charAt(1) - '0') + " " + text);
    } else if (name.equals("pre")) {
      put(code(element));
    } else if (name.equals("hr")) {
      put("***");
    } else if (name.equals("table")) {
      String table = MarkdownTable.of(element, cell -> line(cell, style));
      if (table == null) {
        return false;
      }
      element.children().stream()
          .filter(child -> child.nameIs("caption"))
          .forEach(caption -> visit(caption, style));
      put(table);
    } else if (level >= MOST_LEVELS) {
      return false;
    } else if (name.equals("blockquote")) {
      put(prefix(String.join("\n\n", nested(element.childNodes(), style)), "> ", "> "));
    } else if (name.equals("ul") || name.equals("ol")) {
      put(list(element, style));
    } else {
      return false;
    }
    return true;
  }

  /** In XML no element counts as a block, so a paragraph may still be open. */
  private void put(String block) {
    endParagraph();
    add(block);
  }

  private String line(Element element, Paragraph.Style style) {
    return String.join(
        "", new Markdown(links, heap, level, true).write(element.childNodes(), style));
  }

  private List<String> nested(List<Node> nodes, Paragraph.Style style) {
    return new Markdown(links, heap, level + 1, false).write(nodes, style);
  }

  /** Whatever stands between two items, as a misplaced inner list does, belongs to the first. */
  private String list(Element list, Paragraph.Style style) {
    List<List<Node>> items = new ArrayList<>();
    for (Node child : list.childNodes()) {
      if (items.isEmpty() || child.nameIs("li")) {
        items.add(new ArrayList<>());
      }
      items.get(items.size() - 1).add(child);
    }
    int number = list.attr("start").matches("\\d{1,8}") ? Integer.parseInt(list.attr("start")) : 1;
    StringJoiner text = new StringJoiner("\n");
    for (List<Node> item : items) {
      StringBuilder content = new StringBuilder();
      boolean afterTable = false;
      for (String block : nested(item, style)) {
        // Only these lists may follow a paragraph without an empty line.
        content
            .append(
                content.isEmpty()
                    ? ""
                    : !afterTable && LIST_START.matcher(block).lookingAt() ? "\n" : "\n\n")
            .append(block);
        afterTable = block.endsWith("|");
      }
      number =
          item.get(0).attr("value").matches("\\d{1,8}")
              ? Integer.parseInt(item.get(0).attr("value"))
              : number;
      String marker = list.nameIs("ol") ? number + ". " : "- ";
      number += item.get(0).nameIs("li") ? 1 : 0;
      if (!content.isEmpty()) {
        text.add(prefix(content.toString(), marker, " ".repeat(marker.length())));
      }
    }
    return text.toString();
  }

  private static String prefix(String text, String first, String others) {
    StringBuilder lines = new StringBuilder();
    for (String line : text.isEmpty() ? new String[0] : text.split("\n", -1)) {
      lines
          .append(lines.isEmpty() ? first : "\n" + (line.isEmpty() ? others.strip() : others))
          .append(line);
    }
    return lines.toString();
  }

  private static String code(Element pre) {
    StringBuilder text = new StringBuilder();
    pre.filter(
        new NodeFilter() {
          @Override
          public FilterResult head(Node node, int depth) {
            Deadline.current().tick();
            if (UNSEEN.contains(node.normalName()) || node.nameIs("button")) {
              return FilterResult.SKIP_ENTIRELY;
            }
            text.append(Nodes.isText(node) ? node.nodeValue() : node.nameIs("br") ? "\n" : "");
            return tail(node, depth);
          }

          /** Some highlighters make each line a block. */
          @Override
          public FilterResult tail(Node node, int depth) {
            if (Nodes.isBlock(node) && !text.isEmpty() && text.charAt(text.length() - 1) != '\n') {
              text.append('\n');
            }
            return FilterResult.CONTINUE;
          }
        });
    String code = text.toString().replace('\u00a0', ' ').replace("\r\n", "\n").replace('\r', '\n');
    String fence = "`".repeat(Math.max(3, Escapes.longestBackticks(code) + 1));
    return code.isBlank()
        ? ""
        : fence + language(pre) + "\n" + code + (code.endsWith("\n") ? "" : "\n") + fence;
  }

  /** Highlighters name it in a class of the code, or of a wrapper close around it. */
  private static String language(Element pre) {
    Stream<Element> around = Stream.iterate(pre, Objects::nonNull, Element::parent).limit(3);
    return Stream.concat(Stream.ofNullable(pre.firstElementChild()), around)
        .map(element -> LANGUAGE.matcher(element.className()))
        .filter(Matcher::find)
        .map(found -> found.group(1))
        .findFirst()
        .orElse("");
  }
}
