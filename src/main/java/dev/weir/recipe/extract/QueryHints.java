package dev.weir.recipe.extract;

import dev.weir.document.Match;
import dev.weir.document.PageBody;
import dev.weir.document.notice.AppShell;
import dev.weir.document.text.PageFormat;
import dev.weir.document.tree.Nodes;
import dev.weir.event.Flag;
import dev.weir.event.UserObject;
import dev.weir.limit.HeapShare;
import dev.weir.recipe.query.NodeOutput;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.select.Finder;
import dev.weir.recipe.select.Selection;
import dev.weir.recipe.select.xpath.XPath;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.MatchText;
import dev.weir.recipe.value.Page;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jsoup.nodes.Attribute;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;

/** Watches a query run, and says what a user who is writing it would want to know. */
final class QueryHints implements QueryObserver {
  private static final Pattern ROW_AS_CHILD = Pattern.compile("(?i)(^|(?<!/)/|>\\s*)tr\\b");
  private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_:-]*");

  private static final int REQUESTS_SHOWN = 5;

  /** Whether a part has matched nothing, outside of any item. */
  private boolean missed;

  private final IdentityHashMap<QueryNode, Boolean> matched = new IdentityHashMap<>();

  private final IdentityHashMap<QueryNode, Match> firstStart = new IdentityHashMap<>();

  /** For each node with a regex, a text that it did not match; empty once it has matched one. */
  private final IdentityHashMap<QueryNode, Optional<String>> uncut = new IdentityHashMap<>();

  @Override
  public void selected(QueryNode node, Match from, boolean found) {
    matched.merge(node, found, Boolean::logicalOr);
    firstStart.putIfAbsent(node, from);
  }

  @Override
  public void took(QueryNode node, Match match, Draft value) {
    if (node.output() instanceof NodeOutput.Value take && !take.changes().isEmpty()) {
      if (value.equals(Drafts.NULL)) {
        uncut.computeIfAbsent(node, n -> Optional.of(UserObject.shorten(MatchText.plain(match))));
      } else {
        uncut.put(node, Optional.empty());
      }
    }
  }

  /** A likely reason why a selector matched nothing, or an empty text. */
  private String cause(QueryNode node) {
    Selection selection = node.selection();
    String selector =
        String.valueOf(selection.xpath() != null ? selection.xpath() : selection.css());
    Node start =
        selection.xpath() == null && selection.css() == null
            ? null
            : MatchText.node(Objects.requireNonNull(firstStart.get(node)));
    if (start == null || !(start.root() instanceof Element page)) {
      return "";
    }
    if (ROW_AS_CHILD.matcher(selector).find()
        && !selector.contains("tbody")
        && Nodes.isHtml(page)
        && page.selectFirst("tbody > tr") != null) {
      return "; as in a browser, rows lie in a tbody even if the page has no such tag, so write "
          + (selection.xpath() != null ? "//tr or /tbody/tr" : "tbody > tr");
    }
    Set<String> names =
        NAME.matcher(selector).results().map(MatchResult::group).collect(Collectors.toSet());
    return page.stream()
        .flatMap(
            element ->
                Stream.concat(
                    Stream.of(element.tagName()),
                    element.attributes().asList().stream().map(Attribute::getKey)))
        .filter(name -> name.contains(":") && !name.startsWith("xmlns:") && !names.contains(name))
        .filter(name -> names.stream().anyMatch(asked -> local(asked).equals(local(name))))
        .findFirst()
        .map(
            name ->
                "; the page spells that name with a prefix, so write "
                    + (selection.xpath() != null ? name : name.replace(':', '|')))
        .orElse("");
  }

  private static String local(String name) {
    return name.substring(name.indexOf(':') + 1);
  }

  /** Suggests a browser for a page that has scripts and hardly any text. */
  private static List<String> aboutShell(Document page) {
    return AppShell.isShell(page)
        ? List.of("the page is nearly empty, and its scripts may fill it; try " + Flag.RENDER)
        : List.of();
  }

  private static List<String> aboutRequests(List<Page.Loaded> loaded) {
    return loaded.stream()
        .map(one -> UserObject.shorten(one.url().endpoint()))
        .distinct()
        .limit(REQUESTS_SHOWN)
        .map(url -> "the page loaded data that response: \"" + url + "*\" would select")
        .toList();
  }

  /** Call it once, after the run. It may change the tree. */
  List<String> about(Query query, Page page, PageBody body, HeapShare heap) {
    List<String> hints = new ArrayList<>();
    collect(query.root(), false, hints);
    hints.addAll(SourceHints.about(query, page, body, !hints.isEmpty(), heap));
    if (missed && page.loaded() != null) {
      hints.addAll(aboutRequests(page.loaded()));
    } else if (missed && PageFormat.isSurelyHtml(page.contentType(), body.bytes())) {
      hints.addAll(aboutShell(body.tree()));
    }
    return hints;
  }

  private void collect(QueryNode node, boolean inItem, List<String> hints) {
    String name = node.path().isEmpty() ? "the query" : node.path();
    List<QueryNode> tried = node.alternatives().stream().filter(matched::containsKey).toList();
    if (!tried.isEmpty()
        && tried.stream().noneMatch(choice -> matched.getOrDefault(choice, false))) {
      missed |= !inItem;
      hints.add(
          name
              + " matched nothing: "
              + tried.stream()
                  .map(choice -> choice.selection() + cause(choice))
                  .collect(Collectors.joining(", ")));
    }
    for (QueryNode choice : node.alternatives()) {
      uncut
          .getOrDefault(choice, Optional.empty())
          .ifPresent(
              text -> hints.add(name + ": the regex does not match the text '" + text + "'"));
      XPath xpath = choice.selection().xpath();
      if (inItem && choice.parse() == null && xpath != null && xpath.searchesFromRoot()) {
        hints.add(
            "%s: %s searches the whole page and ignores its item; write .// in place of // to search within the item"
                .formatted(name, choice.selection()));
      }
      choice
          .children()
          .forEach(
              child ->
                  collect(
                      child,
                      choice.parse() == null
                          && (inItem || !choice.selection().isSelf())
                          && !(choice.selection().finder() instanceof Finder.Main),
                      hints));
      QueryNode pager = choice.next() == null ? null : choice.next().selector();
      if (pager != null) {
        collect(pager, false, hints);
      }
    }
  }
}
