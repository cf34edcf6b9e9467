package dev.weir.recipe.extract;

import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.PageBody;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.recipe.query.NodeOutput;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import java.util.List;

/**
 * Runs the {@code blockedIf} of a query or a site. It reads the page as what it is, since a refusal
 * seldom has the expected format.
 */
final class BlockedIf {
  private BlockedIf() {}

  /** Throws a {@code challenge} {@link Fault} if one of the tests matches. */
  static void check(List<QueryNode> tests, PageBody body, PageContext context) {
    for (QueryNode test : tests) {
      if (matches(test, body, context)) {
        String by = test.selection().isSelf() ? "its regex" : "'" + test.selection() + "'";
        throw new Fault(
            Reason.CHALLENGE,
            "the site has refused the request, as blockedIf found by %s; try a longer %s"
                .formatted(by, Flag.DELAY));
      }
    }
  }

  static boolean matches(QueryNode test, PageBody body, PageContext context) {
    if (!test.selection().suits(body.format())) {
      return false;
    }
    try {
      Matches found =
          test.selection().run(new Match.Whole(body), true, context.page().link().keep(), context);
      for (Match match = found.next(); match != null; match = found.next()) {
        if (!(match instanceof Match.Unreadable) && counts(test, match, context)) {
          return true;
        }
      }
      return false;
    } catch (Fault fault) {
      if (fault.reason() != Reason.BAD_DOCUMENT) {
        throw fault;
      }
      return false; // Such as a JSONPath on HTML. The query itself reports a page that is broken.
    }
  }

  /**
   * An element counts even if it is empty. What a test computes or finds in JSON must be more than
   * false, 0 or empty.
   */
  private static boolean counts(QueryNode test, Match match, PageContext context) {
    NodeOutput.Value take = (NodeOutput.Value) test.output();
    if (!(match instanceof Match.Value)) {
      return take.changes().isEmpty() || take.textIn(match) != null;
    }
    return take.from(match, context) instanceof Draft.Known known && Drafts.isTruthy(known.value());
  }
}
