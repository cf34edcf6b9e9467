package dev.weir.recipe.extract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.recipe.query.NodeOutput;
import dev.weir.recipe.query.Parse;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.select.CssSelector;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.select.Pruning;
import dev.weir.recipe.select.Selection;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.MatchText;
import dev.weir.recipe.value.Paging;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * Finds the matches of a node, and readies each for what is taken from it: {@code parse}, {@code
 * only}, {@code except} and {@code without}.
 */
final class Matching {
  private final QueryNode root;
  private final PageContext context;
  private final QueryObserver observer;
  private boolean matched;

  /** Matches within a text that has been parsed, which are not to be parsed again. */
  private final Set<Match> readAlready = Collections.newSetFromMap(new IdentityHashMap<>(0));

  Matching(QueryNode root, PageContext context, QueryObserver observer) {
    this.root = root;
    this.context = context;
    this.observer = observer;
  }

  /** Whether anything has been found in the page's body. */
  boolean hasMatched() {
    return matched;
  }

  /** Runs work whose matches do not count for {@link #hasMatched}. */
  <T> T withoutCounting(Supplier<T> work) {
    boolean before = matched;
    T result = work.get();
    matched = before;
    return result;
  }

  /** A query with no selector matches every page, so there its value must tell. */
  void took(Match match, Draft value) {
    matched |=
        match instanceof Match.Whole
            && value instanceof Draft.Known whole
            && Drafts.isTruthy(whole.value());
  }

  private void found(QueryNode node, @Nullable Match match) {
    matched =
        matched
            || (!node.selection().ignoresBody()
                && (match instanceof Match.Markup
                    || match instanceof Match.Attr
                    || (match instanceof Match.Value value && Drafts.isTruthy(value.json()))));
  }

  /**
   * One broken block of JSON-LD does not hide a good one after it. But a table's first row is its
   * first, and so is a variable's first value.
   */
  @Nullable Match first(QueryNode node, Match from, ObjectNode keep) {
    Matches all = find(node, from, false, keep);
    Matches matches =
        node.filter().isNone()
            ? all
            : all.flatMap(one -> admits(node, one) ? Matches.of(one) : Matches.none());
    Match first = matches.next();
    Match match = first;
    while (match instanceof Match.Unreadable && node.selection().finder() == null) {
      match = matches.next();
    }
    observer.selected(node, from, first != null);
    found(node, match);
    return match != null ? match : first;
  }

  ListPage all(QueryNode node, Match from, ObjectNode keep) {
    List<Match> matches = new ArrayList<>();
    Matches found = find(node, from, true, keep);
    for (Match match = found.next(); match != null; match = found.next()) {
      // Nodes and JSON values are part of the tree; only what an XPath computes is new.
      JsonNode made =
          node.selection().xpath() != null && match instanceof Match.Value value
              ? value.json()
              : null;
      context.heap().addValue(made == null ? 24 : Drafts.weight(made));
      matches.add(match);
      observer.listed(match);
      found(node, match);
    }
    observer.selected(node, from, !matches.isEmpty());
    return new ListPage(node, context, pagedHere(node), matches);
  }

  /** How the node's list has led to this page; null on its first page. */
  @SuppressWarnings("ReferenceEquality") // Only the root node is the one that paged to here.
  @Nullable Paging pagedHere(QueryNode node) {
    return node == root ? context.page().link().paging() : null;
  }

  /**
   * A page whose links are all unwanted is still a page of its list, so they are dropped only here.
   */
  List<Match> admitted(QueryNode node, ListPage list) {
    return node.filter().isNone()
        ? list.matches()
        : list.matches().stream().filter(match -> admits(node, match)).toList();
  }

  /** The current node as the node reads it. */
  Match start(QueryNode node, Match current, ObjectNode keep) {
    Parse parse = node.parse();
    return parse != null
            && parse.onPage()
            && current instanceof Match.Whole whole
            && !selectsHtmlInFeed(node, whole, keep)
        ? new Match.Whole(parse.of(whole.body()))
        : current;
  }

  /** Then {@code parse: html} is meant for the matches, and the page stays XML. */
  private boolean selectsHtmlInFeed(QueryNode node, Match.Whole page, ObjectNode keep) {
    Parse parse = Objects.requireNonNull(node.parse());
    if (parse.format() != PageFormat.HTML || page.body().format() != PageFormat.XML) {
      return false;
    }
    try {
      return node.selection().run(page, true, keep, context).toList().stream()
          .anyMatch(
              match ->
                  match instanceof Match.Markup markup
                      && !(markup.node() instanceof Element element
                          && element.firstElementChild() != null)
                      && Parse.hasMarkup(MatchText.exact(match)));
    } catch (Fault fault) {
      if (fault.reason() != Reason.BAD_DOCUMENT) {
        throw fault;
      }
      return false; // XML that is not well formed is what the key is mostly given for.
    }
  }

  /**
   * With {@code parse}, a selector that can find nothing in a current node that is only text looks
   * in what the text spells.
   */
  private Matches find(QueryNode node, Match from, boolean many, ObjectNode keep) {
    Selection selection = node.selection();
    // The first link that a filter admits need not be the first match.
    boolean all =
        many
            || (!node.filter().isNone()
                && selection.jsonpath() == null
                && selection.finder() == null);
    Parse parse = node.parse();
    if (parse == null
        || parse.onPage()
        || !selection.needsMarkup()
        || !Parse.hasText(from)
        || (MatchText.node(from) instanceof Element element
            && (element.firstElementChild() != null
                || selection.run(from, false, keep, context).next() != null))) {
      return selection.run(from, all, keep, context);
    }
    Match parsed = parse.read(from, context.heap());
    return parsed instanceof Match.Unreadable
        ? Matches.of(parsed)
        : selection
            .run(parsed, all, keep, context)
            .flatMap(
                match -> {
                  readAlready.add(match);
                  return Matches.of(match);
                });
  }

  private boolean admits(QueryNode node, Match match) {
    if (node.filter().isNone() || match instanceof Match.Unreadable) {
      return true;
    }
    String link =
        node.output() instanceof NodeOutput.Follow follow
            ? follow.target().linkText().apply(match)
            : ((NodeOutput.Value) node.output()).textIn(match);
    String text = Objects.requireNonNullElse(link, "");
    return node.filter().admits(text.isEmpty() ? null : context.links().resolve(text, match), text);
  }

  /** Runs the work on the match as its node's keep and value see it. */
  <T> T on(QueryNode node, Match match, Function<Match, T> work) {
    Parse parse = node.parse();
    Match read =
        parse != null && parse.appliesTo(match, node.selection()) && !readAlready.remove(match)
            ? parse.read(match, context.heap())
            : match;
    CssSelector without = node.selection().finder() == null ? node.selection().without() : null;
    return without == null
        ? work.apply(read)
        : Pruning.during(without, read, () -> work.apply(read));
  }
}
