package dev.weir.recipe.value.markdown;

import dev.weir.document.reading.SuperscriptText;
import dev.weir.document.reading.VisibleText;
import dev.weir.document.tree.Nodes;
import dev.weir.limit.Deadline;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.select.NodeFilter;

/** Writes a {@code pre} as a fenced block. */
final class CodeBlock implements NodeFilter {
  private final StringBuilder text = new StringBuilder();

  /** Whether struck text has just begun or ended. Code has no mark for it. */
  private boolean atStrike;

  private CodeBlock() {}

  static String of(Element pre, OutputBudget output) {
    CodeBlock block = new CodeBlock();
    pre.filter(block);
    output.reserve(block.text.length());
    String code =
        block.text.toString().replace('\u00a0', ' ').replace("\r\n", "\n").replace('\r', '\n');
    if (code.isBlank()) {
      return "";
    }
    String fence = "`".repeat(Math.max(3, Escapes.longestBackticks(code) + 1));
    output.reserve(2L * fence.length());
    String language = pre.attr("data-language").replaceAll("(?s)[^\\w+#-].*", "");
    return fence + language + "\n" + code + (code.endsWith("\n") ? "" : "\n") + fence;
  }

  @Override
  public FilterResult head(Node node, int depth) {
    Deadline.current().tick();
    if (node.nameIs("button")) {
      return FilterResult.SKIP_ENTIRELY;
    } else if (node.nameIs("sup") || node.nameIs("sub")) {
      String script = Nodes.exactText(node, Deadline.current());
      text.append(SuperscriptText.write(last(), script, node.nameIs("sup")));
      return FilterResult.SKIP_ENTIRELY;
    } else if (node.nameIs("math")) {
      text.append(node.attr("alttext"));
      return FilterResult.SKIP_ENTIRELY;
    } else if (Nodes.isText(node)) {
      String more = node.nodeValue();
      boolean meet =
          atStrike
              && Character.isDigit(last())
              && !more.isEmpty()
              && Character.isDigit(more.charAt(0));
      text.append(meet ? " " : "").append(more);
      atStrike = false;
    } else if (node.nameIs("br")) {
      text.append('\n');
    } else {
      atStrike |= VisibleText.isStruck(node);
      endLine(node);
      text.append(node.nameIs("div") && isEmptyLine(node) ? "\n" : "");
    }
    return FilterResult.CONTINUE;
  }

  @Override
  public FilterResult tail(Node node, int depth) {
    atStrike |= VisibleText.isStruck(node);
    endLine(node);
    return FilterResult.CONTINUE;
  }

  /** Some highlighters make each line a block. */
  private void endLine(Node node) {
    if (Nodes.isBlock(node) && last() != '\n') {
      text.append('\n');
    }
  }

  /** An empty block between two that are lines too, and not a bar above the code. */
  private static boolean isEmptyLine(Node line) {
    Node before = line.previousSibling();
    Node after = line.nextSibling();
    if (before == null || after == null || !before.nameIs("div") || !after.nameIs("div")) {
      return false;
    }
    Node at = line;
    while (at != null && at.nodeValue().isEmpty() && !at.nameIs("br")) {
      at = Nodes.next(at, line);
    }
    return at == null;
  }

  private char last() {
    return text.isEmpty() ? '\n' : text.charAt(text.length() - 1);
  }
}
