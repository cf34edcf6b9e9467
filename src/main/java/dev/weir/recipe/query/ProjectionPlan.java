package dev.weir.recipe.query;

import dev.weir.document.partial.ElementTest;
import dev.weir.document.partial.Projection;
import dev.weir.recipe.value.Paging;
import java.util.Set;

/** Works out the nodes of an HTML page that a query can see. */
final class ProjectionPlan {
  /** Every page is asked where its links start from. */
  private static final Set<ElementTest> ALWAYS_READ = Set.of(ElementTest.named("base"));

  private final Projection.Builder page = new Projection.Builder();

  private ProjectionPlan() {}

  static Projection of(QueryNode root) {
    ProjectionPlan plan = new ProjectionPlan();
    plan.page.readWhole(ALWAYS_READ);
    plan.add(root, Projection.Builder.DOCUMENT);
    return plan.page.build();
  }

  private void add(QueryNode node, Set<ElementTest> from) {
    if (node.isList()) {
      node.choices().forEach(choice -> add(choice, from));
      return;
    }
    Set<ElementTest> matches = node.selection().project(from, page);
    if (readsMatches(node)) {
      page.readWhole(matches);
    }
    if (node.parse() != null) {
      page.readWhole(from);
    }
    if (readsFigures(node)) {
      page.readWhole(Set.of(ElementTest.named("style")));
      page.readAncestors();
      page.readAttribute("class");
      page.readAttribute("id");
    }
    // A form's controls may stand anywhere on its page, as may the buttons of tabs and the parts of
    // a streamed article.
    if (node.submits() || (node.takes(Take.As.MARKDOWN) && !node.selection().ignoresBody())) {
      page.readAll();
    }
    node.children().forEach(child -> add(child, matches));
    if (node.blockedIf() != null) {
      add(node.blockedIf(), Projection.Builder.DOCUMENT);
    }
    QueryNode finder = node.next() == null ? null : node.next().finder();
    if (finder != null) {
      add(finder, from);
    }
  }

  /** Then the page's style rules decide what counts within a match. */
  static boolean readsFigures(QueryNode node) {
    return (node.takes(Take.As.NUMBER) || node.takes(Take.As.DATE))
        && node.selection().attr() == null
        && node.selection().jsonpath() == null
        && !node.selection().ignoresBody();
  }

  /** Otherwise its matches only serve its fields as places to start from. */
  private static boolean readsMatches(QueryNode node) {
    return node.take() instanceof Take.Value
        || (node.take() instanceof Take.Follow follow && follow.target().url() == null)
        || !node.filter().isNone()
        || node.parse() != null
        || (node.next() != null && node.next().kind() == Paging.Kind.COUNT);
  }
}
