package dev.weir.recipe.query;

import dev.weir.event.Fault;
import dev.weir.recipe.select.xpath.XPath;
import java.util.regex.Pattern;

/**
 * Checks the entries of {@code keep} that need other pages. Such an entry is filled in before its
 * result leaves, or before the {@code follow} beside it is loaded, and nothing may read it sooner.
 */
final class KeepOrderCheck {
  private static final Pattern READ =
      Pattern.compile("\\$\\s*keep(?:\\s*\\?\\s*([\\p{L}_][\\p{L}\\p{N}_.-]*))?");

  private KeepOrderCheck() {}

  static void check(QueryNode root, String place) {
    check(root, true, place);
  }

  /** With {@code onTheWay}, the node's value is a result's, and no fallback can replace it. */
  private static void check(QueryNode node, boolean onTheWay, String place) {
    boolean open =
        onTheWay && (node.isList() ? node.fansOut() : node.count() != QueryNode.Count.ALL);
    node.keep()
        .forEach(
            (name, entry) -> {
              if (entry.leadsOn()) {
                checkEntry(node, name, open, QueryCompiler.join(place, entry.path()));
              }
            });
    node.choices().forEach(choice -> check(choice, open, place));
    node.children().forEach(child -> check(child, false, place));
    if (node.output() instanceof NodeOutput.Follow follow) {
      check(follow.part(), open, place);
    }
  }

  private static void checkEntry(QueryNode owner, String name, boolean onTheWay, String here) {
    if (!onTheWay) {
      throw Fault.invalid(
          here,
          "inside fields, keep, all or fallbacks, a keep takes values from its own page only; make this entry a field, or move the keep further out");
    }
    if (fills(owner, name)
        || owner.fields().values().stream()
            .flatMap(QueryNode::onAllPages)
            .anyMatch(node -> fills(node, name) || reads(node, name))) {
      throw Fault.invalid(
          here,
          "comes from another page, too late for the fields, url or request beside this keep; use it inside a follow beside the keep, or follow that page first");
    }
  }

  private static boolean fills(QueryNode node, String name) {
    return node.output() instanceof NodeOutput.Follow follow && follow.target().fills(name);
  }

  /** Any use of {@code $keep} but {@code $keep?other} may reach the entry. */
  private static boolean reads(QueryNode node, String name) {
    XPath xpath = node.selection().xpath();
    return xpath != null
        && xpath.readsKeep()
        && READ.matcher(xpath.toString())
            .results()
            .anyMatch(read -> read.group(1) == null || read.group(1).equals(name));
  }
}
