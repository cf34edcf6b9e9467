package dev.weir.recipe.query;

import dev.weir.document.HtmlParser;
import dev.weir.document.PageBody;
import dev.weir.document.partial.Descent;
import dev.weir.document.partial.EarlyStopGoal;
import dev.weir.document.partial.Projection;
import dev.weir.recipe.select.CssSelector;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.select.Selection;
import dev.weir.recipe.select.xpath.XPath;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * How much of an HTML page a query needs parsed: which nodes it can see, and whether its answer
 * rests on first matches alone, so that parsing may stop once those are settled. Immutable.
 */
public final class ParsePlan {
  /** With {@code styled}, what counts within the match can depend on a later style element. */
  private record Aim(
      Selection selection, Descent descent, boolean readsRootAttributes, boolean styled) {
    @Nullable Element settledBy(Document document, PageContext context) {
      Element first = selection.firstElement(document, context);
      return styled && first != null && first.firstElementChild() != null ? null : first;
    }
  }

  private final List<Aim> aims = new ArrayList<>();
  private final Projection projection;
  private final boolean links;
  private final boolean watched;

  ParsePlan(QueryNode root) {
    projection = ProjectionPlan.of(root);
    links = root.onPage().anyMatch(p -> p.take() instanceof Take.Follow || p.takes(Take.As.LINK));
    watched = anyCss(root.onPage(), CssSelector::mayRunAway);
    // A form's controls may stand anywhere on its page, and Markdown may read all of it.
    if (!collect(root)
        || root.onPage()
            .anyMatch(
                node ->
                    node.submits()
                        || node.takes(Take.As.MARKDOWN)
                        || node.selection().without() != null
                        || !node.filter().isNone())) {
      aims.clear();
    }
  }

  private static boolean anyCss(Stream<QueryNode> nodes, Predicate<CssSelector> test) {
    return nodes
        .flatMap(node -> Stream.of(node.selection().css(), node.selection().without()))
        .anyMatch(css -> css != null && test.test(css));
  }

  /** Adds the aims of a node that runs on the whole page. False if it may need all of the page. */
  private boolean collect(QueryNode node) {
    Selection selection = node.selection();
    if (node.isList()) {
      return node.choices().stream().allMatch(this::collect);
    }
    QueryNode test = node.blockedIf();
    if ((test != null && !collect(test))
        || node.count() != QueryNode.Count.FIRST
        || selection.jsonpath() != null) {
      return false;
    }
    if (selection.isSelf()) {
      boolean takesPage =
          node.take() instanceof Take.Value
              || (node.take() instanceof Take.Follow follow && follow.target().url() == null);
      return !takesPage && node.children().stream().allMatch(this::collect);
    }
    XPath xpath = selection.xpath();
    if (selection.ignoresBody()) {
      return true;
    }
    Descent descent = selection.descent();
    // A keep may be added to on the way here, and the search runs before any of that.
    if (descent == null
        || (xpath != null && xpath.readsKeep())
        || Confinement.stray(node, false) != null) {
      return false;
    }
    boolean narrowsRoot =
        selection.attr() != null
            && Stream.of(Descent.ANY, "html", "body").anyMatch(descent.names()::contains);
    boolean looksUp =
        anyCss(node.children().stream().flatMap(QueryNode::onPage), CssSelector::looksAround);
    aims.add(
        new Aim(
            selection,
            descent,
            descent.readsRootAttributes() || narrowsRoot || looksUp,
            node.onPage().anyMatch(ProjectionPlan::readsFigures)));
    return true;
  }

  public PageBody.Needs needs(PageContext context, HtmlParser parser) {
    List<EarlyStopGoal> goals = new ArrayList<>();
    for (Aim aim : aims) {
      goals.add(
          new EarlyStopGoal(
              aim.descent(),
              aim.readsRootAttributes(),
              document -> aim.settledBy(document, context)));
    }
    return new PageBody.Needs(goals, projection, links, watched, parser);
  }
}
