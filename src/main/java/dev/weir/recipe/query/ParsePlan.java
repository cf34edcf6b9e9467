package dev.weir.recipe.query;

import dev.weir.document.HtmlParser;
import dev.weir.document.PageBody;
import dev.weir.document.partial.Descent;
import dev.weir.document.partial.EarlyStopGoal;
import dev.weir.document.partial.ElementTest;
import dev.weir.document.partial.Projection;
import dev.weir.document.text.PageFormat;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.select.Reads;
import dev.weir.recipe.select.Selection;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The shortcuts that a query allows a parser, as its {@link QueryAnalysis} shows them: to leave out
 * the nodes that it cannot see, to stop once its first matches are settled, and to stream a file
 * item by item. Immutable.
 */
public final class ParsePlan {
  private static final ElementTest REFRESH = new ElementTest("meta", "http-equiv", "refresh");

  private final Projection projection;

  /** Each gives a goal for one page. Empty if the query needs the page to its end. */
  private final List<Function<PageContext, EarlyStopGoal>> firstMatches = new ArrayList<>();

  private final boolean parsesToEnd;
  private final boolean resolvesLinks;
  private final boolean mayRunAway;
  private final @Nullable Descent descent;
  private final @Nullable String whyNotStreamed;
  private final boolean takesRows;

  ParsePlan(QueryNode root) {
    QueryAnalysis query = new QueryAnalysis(root);
    resolvesLinks = query.declares(Reads.BASE_URL);
    if (query.declares(Reads.ANYTHING)
        || query.declares(Reads.HTML_PAGE)
        || !addFirstMatches(root)) {
      firstMatches.clear();
    }
    parsesToEnd =
        firstMatches.isEmpty()
            && root.onPage().allMatch(node -> node.pageFormat() == null)
            && root.onPage()
                .map(QueryNode::selection)
                .anyMatch(selection -> selection.xpath() != null || selection.css() != null);
    // Every page is asked for these.
    query.footprint().buildWhole(Set.of(ElementTest.named("base")));
    query.footprint().buildWhole(parsesToEnd ? Set.of(REFRESH) : Set.of());
    projection = query.footprint().projection();
    mayRunAway =
        root.onPage()
            .flatMap(node -> Stream.of(node.selection().css(), node.selection().without()))
            .anyMatch(css -> css != null && css.mayRunAway());
    descent = query.descent();
    whyNotStreamed = whyNotStreamed(root, query);
    takesRows =
        root.count() == QueryNode.Count.EACH
            && root.next() == null
            && root.selection().takesMembersAlone();
  }

  /** For a node that runs on the whole page. False if it may need more than first matches. */
  private boolean addFirstMatches(QueryNode node) {
    Selection selection = node.selection();
    if (node.count() != QueryNode.Count.FIRST
        || node.reads().contains(Reads.LATER_MATCHES)
        || !node.pageQueries().allMatch(this::addFirstMatches)) {
      return false;
    } else if (selection.isSelf()) {
      return !node.reads().contains(Reads.MATCH)
          && Stream.concat(node.choices().stream(), node.children().stream())
              .allMatch(this::addFirstMatches);
    }
    QueryAnalysis analysis = new QueryAnalysis(node);
    Descent path = analysis.descent();
    if (analysis.outsideReader() != null) {
      return false;
    } else if (selection.ignoresBody()) {
      return true;
    } else if (path == null || (selection.xpath() != null && selection.xpath().readsKeep())) {
      // The search runs while the page is parsed, before the query has added anything to keep.
      return false;
    }
    boolean needsLateTags = resolvesLinks || analysis.footprint().readsRootAttributes();
    boolean readsStyles = analysis.declares(Reads.STYLES);
    firstMatches.add(
        context ->
            new EarlyStopGoal(
                path, needsLateTags, readsStyles, tree -> selection.firstElement(tree, context)));
    return true;
  }

  private static @Nullable String whyNotStreamed(QueryNode root, QueryAnalysis query) {
    Descent descent = query.descent();
    QueryNode outsideReader = query.outsideReader();
    PageFormat format = root.pageFormat();
    if (root.isList()) {
      return "a list of choices must see the whole file to choose; use one query, with a union such as //a | //b";
    } else if (root.count() != QueryNode.Count.EACH) {
      return "only a query with each: true of its own streams; select the repeating element with it";
    } else if (format != null && format != PageFormat.XML && !format.isTable()) {
      return "no other format streams; remove parse";
    } else if (root.next() != null) {
      return "next must see the whole page; remove it, and send one event per file";
    } else if (format != null && format.isTable()) {
      return root.selection().takesMembersAlone()
          ? null
          : "its jsonpath must judge each row by itself, as $[?(@.Country == 'Peru')] does";
    } else if (format == null && root.selection().takesMembersAlone()) {
      return "for rows, add parse: csv or parse: xlsx";
    } else if (descent == null || !descent.streams()) {
      return "its selector must run plainly downward, as //item or /feed/entry[@lang='en'] do: no positions, no siblings, and no test of an ancestor's content";
    } else if (outsideReader != null) {
      return "%s ('%s') may read outside its item; stay inside with paths such as name or .//name, or read an ancestor's attribute with ../@id"
          .formatted(
              outsideReader.path().isEmpty() ? "the query" : outsideReader.path(),
              outsideReader.selection());
    }
    return null;
  }

  /** What keeps the query from streaming and how to rewrite it, or null if it streams. */
  @Nullable String whyNotStreamed() {
    return whyNotStreamed;
  }

  /** Whether the query could run on a table row by row. */
  public boolean takesRows() {
    return takesRows;
  }

  /** The way to the items of a query that streams XML. */
  public @Nullable Descent descent() {
    return descent;
  }

  /** What the query asks of this page's tree. */
  public PageBody.Needs needs(PageContext context, HtmlParser parser) {
    List<EarlyStopGoal> goals = new ArrayList<>();
    firstMatches.forEach(first -> goals.add(first.apply(context)));
    return new PageBody.Needs(goals, projection, mayRunAway, parsesToEnd, parser);
  }
}
