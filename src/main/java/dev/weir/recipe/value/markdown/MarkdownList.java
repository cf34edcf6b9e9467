package dev.weir.recipe.value.markdown;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/**
 * Writes a list. Markdown counts up from a list's first number, whatever the others say, so a new
 * list begins wherever the page's numbers jump. Letters and Roman numerals follow a bullet.
 */
final class MarkdownList {
  private static final Pattern MARKER = Pattern.compile("\\d{1,9}");

  private MarkdownList() {}

  /** Whatever stands between two items, as a misplaced inner list does, belongs to the first. */
  static List<Block> of(
      Element list, OutputBudget output, Function<List<Node>, List<Block>> blocks) {
    List<List<Node>> items = new ArrayList<>();
    for (Node child : list.childNodes()) {
      if (items.isEmpty() || child.nameIs("li")) {
        items.add(new ArrayList<>());
      }
      items.get(items.size() - 1).add(child);
    }
    Numbering numbering = list.nameIs("ol") ? new Numbering(list) : null;
    List<Block> lists = new ArrayList<>();
    List<String> run = new ArrayList<>();
    String expected = "";
    for (List<Node> item : items) {
      String number =
          numbering != null && item.get(0).nameIs("li") ? numbering.of(item.get(0)) : "";
      List<Block> content = blocks.apply(item);
      if (content.isEmpty()) {
        continue;
      }
      boolean counted = MARKER.matcher(number).matches();
      String marker = counted ? number + ". " : "- ";
      if (!marker.equals(expected)) {
        end(run, lists);
      }
      expected = counted ? (Long.parseLong(number) + 1) + ". " : marker;
      String label = counted || number.isEmpty() ? "" : number + ".";
      run.add(output.indent(labelled(label, content), marker, " ".repeat(marker.length())));
    }
    end(run, lists);
    return lists;
  }

  private static String labelled(String label, List<Block> content) {
    String text = Block.join(content, true);
    return label.isEmpty()
        ? text
        : label + (content.get(0).kind() == Block.Kind.PARAGRAPH ? " " : "\n\n") + text;
  }

  private static void end(List<String> run, List<Block> lists) {
    if (!run.isEmpty()) {
      lists.add(new Block(Block.Kind.LIST, String.join("\n", run)));
      run.clear();
    }
  }
}
