package dev.weir.recipe.extract;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.event.Reason;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;

/**
 * Runs a query on one page, or on one streamed item, and gives each result as it is found. Belongs
 * to one thread.
 */
final class Evaluation {
  private final QueryNode root;
  private final ObjectNode keep;
  private final Matching matching;
  private final AnswerBuilder values;

  Evaluation(QueryNode root, PageContext context, QueryObserver observer) {
    this.root = root;
    this.keep = context.page().link().keep();
    this.matching = new Matching(root, context, observer);
    this.values = new AnswerBuilder(matching, context, observer);
  }

  void run(Match page, Consumer<Found> out) {
    if (root.isList() && !root.fansOut()) {
      out.accept(values.answer(values.value(root, page, keep, true)));
      return;
    }
    for (Iterator<QueryNode> nodes = root.alternatives().iterator(); nodes.hasNext(); ) {
      if (runAlone(nodes.next(), page, !nodes.hasNext(), out)) {
        return;
      }
    }
  }

  /** Whether the query has found anything in the page's body, apart from the way to the next. */
  boolean hasMatched() {
    return matching.hasMatched();
  }

  /** Emits nothing and returns false if the node has no match and another fallback follows. */
  private boolean runAlone(QueryNode node, Match page, boolean lastResort, Consumer<Found> out) {
    Match from = matching.start(node, page, keep);
    if (node.count() == QueryNode.Count.ALL) {
      Draft all = values.all(node, from, keep);
      out.accept(values.answer(matching.pagedHere(node) != null ? all : values.checked(node, all)));
      return true;
    }
    if (node.count() == QueryNode.Count.FIRST) {
      Match match = matching.first(node, from, keep);
      if (match != null) {
        out.accept(values.result(node, match, keep));
      } else if (lastResort) {
        out.accept(values.answer(values.checked(node, Drafts.NULL)));
      }
      return match != null;
    }
    ListPage list = matching.all(node, from, keep);
    List<Match> wanted = matching.admitted(node, list);
    if (wanted.isEmpty() && !lastResort) {
      return false;
    }
    for (Match match : wanted) {
      Found found = values.result(node, match, keep);
      if (found instanceof Found.Answer answer) {
        list.took(match, answer.value());
      }
      // A page that is its own match and holds nothing gives a failure in place of its result.
      if (list.unmet() == null) {
        out.accept(found);
      }
    }
    String unmet = list.unmet();
    // A streamed item is only a part of its page.
    if (unmet != null && page instanceof Match.Whole) {
      out.accept(new Found.Miss(Reason.CHECK_FAILED, unmet, keep));
    }
    values.nextPages(list, from, keep).forEach(link -> out.accept(new Found.Next(link)));
    return true;
  }
}
