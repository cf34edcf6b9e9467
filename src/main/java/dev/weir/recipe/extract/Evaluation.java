package dev.weir.recipe.extract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.document.Matches;
import dev.weir.document.PageBody;
import dev.weir.document.notice.Theme;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.answer.Problem;
import dev.weir.limit.Deadline;
import dev.weir.recipe.link.FollowTarget;
import dev.weir.recipe.query.Pager;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.query.Take;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Paging;
import dev.weir.url.Growth;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs a query on one page, or on one streamed item. Belongs to one thread. */
final class Evaluation {
  private static final int LINK_WEIGHT = 400;

  private final PageContext context;
  private final Matching matching;
  private final QueryNode root;
  private final Observer observer;

  /** These belong to the {@link Found} that is being built. */
  private final List<List<Link>> holes = new ArrayList<>();

  private final List<Problem> problems = new ArrayList<>();
  private final Map<String, Draft> lateKeep = new LinkedHashMap<>();
  private ObjectNode resultKeep;
  private boolean matched;

  /** Told of every selection that runs, and of every value that is taken. */
  interface Observer {
    Observer NONE = new Observer() {};

    default void selected(QueryNode node, Match from, boolean matched) {}

    default void took(QueryNode node, Match match, Draft value) {}

    default void linked(QueryNode node, Link link) {}
  }

  Evaluation(QueryNode root, PageContext context, Observer observer) {
    this.root = root;
    this.context = context;
    this.matching = new Matching(context);
    this.observer = observer;
    this.resultKeep = context.page().link().keep();
  }

  void run(Match page, Consumer<Found> out) {
    ObjectNode keep = context.page().link().keep();
    if (root.isList() && !root.fansOut()) {
      out.accept(answer(value(root, page, keep, true)));
      return;
    }
    for (Iterator<QueryNode> nodes = root.alternatives().iterator(); nodes.hasNext(); ) {
      if (runAlone(nodes.next(), page, keep, !nodes.hasNext(), out)) {
        return;
      }
    }
  }

  /** Whether the query has found anything in the page's body, apart from the way to the next. */
  boolean hasMatched() {
    return matched;
  }

  private void found(QueryNode node, @Nullable Match match) {
    matched =
        matched
            || (!node.selection().ignoresBody()
                && (match instanceof Match.Markup
                    || match instanceof Match.Attr
                    || (match instanceof Match.Value value && Drafts.isTruthy(value.json()))));
  }

  /** Emits nothing and returns false if the node has no match and another fallback follows. */
  private boolean runAlone(
      QueryNode node, Match page, ObjectNode keep, boolean lastResort, Consumer<Found> out) {
    Match from = matching.start(node, page, keep);
    if (node.count() == QueryNode.Count.ALL) {
      out.accept(
          answer(
              isFurtherPage(node) ? all(node, from, keep) : checked(node, all(node, from, keep))));
      return true;
    }
    if (node.count() == QueryNode.Count.FIRST) {
      Match match = first(node, from, keep);
      if (match != null || lastResort) {
        out.accept(match == null ? answer(checked(node, Drafts.NULL)) : result(node, match, keep));
      }
      return match != null;
    }
    ListPage list = listPage(node, from, keep);
    List<Match> wanted = admitted(node, list);
    if (wanted.isEmpty() && !lastResort) {
      return false;
    }
    for (Match match : wanted) {
      Found found = result(node, match, keep);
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
    next(node, list, from, keep).forEach(link -> out.accept(new Found.Next(link)));
    return true;
  }

  private Found result(QueryNode node, Match found, ObjectNode inherited) {
    return matching.on(node, found, match -> resultOf(node, match, inherited));
  }

  private Found resultOf(QueryNode node, Match match, ObjectNode inherited) {
    resultKeep = keepOf(node, match, inherited);
    if (!(node.take() instanceof Take.Follow follow) || Problem.failedCheck(problems) != null) {
      return answer(
          node.take() instanceof Take.Follow
              ? Drafts.NULL
              : checked(node, take(node, match, resultKeep)));
    }
    Found.Answer keep = answer(Drafts.NULL);
    try {
      Link link = link(node, follow, match, resultKeep);
      return keep.holes().isEmpty()
          ? new Found.Onward(link, keep.problems())
          : new Found.Held(link, keep);
    } catch (FollowTarget.NoLink e) {
      if (keep.value() instanceof Draft.Kept kept) {
        resultKeep.remove(kept.keep().keySet());
      }
      return new Found.Miss(Reason.EXTRACT_ERROR, e.getMessage(), resultKeep);
    }
  }

  private Found.Answer answer(Draft value) {
    Draft whole =
        lateKeep.isEmpty()
            ? value
            : new Draft.Kept(new LinkedHashMap<>(lateKeep), List.of(), value);
    Found.Answer answer =
        new Found.Answer(whole, resultKeep, List.copyOf(problems), List.copyOf(holes));
    lateKeep.clear();
    problems.clear();
    holes.clear();
    return answer;
  }

  /** With {@code top}, the node gives the result itself, so its keep joins the result's. */
  private Draft value(QueryNode node, Match current, ObjectNode inherited, boolean top) {
    return checked(node, unchecked(node, current, inherited, top));
  }

  /** Applies {@code required}. A value that other pages decide is checked once they have. */
  private Draft checked(QueryNode node, Draft draft) {
    if (!node.isRequired() || failsCheck(draft)) {
      return draft;
    } else if (draft instanceof Draft.Broken broken) {
      return Drafts.unmet(broken.message());
    } else if (isEmpty(draft)) {
      return Drafts.unmet(
          node.selection().isSelf() ? "it is empty" : "'" + node.selection() + "' gives nothing");
    }
    return mayBeEmpty(draft) ? new Draft.Required(draft) : draft;
  }

  private static boolean failsCheck(Draft draft) {
    return draft instanceof Draft.Broken broken && broken.reason() == Reason.CHECK_FAILED;
  }

  private Draft unchecked(QueryNode node, Match current, ObjectNode inherited, boolean top) {
    if (node.isList()) {
      return firstOf(node.choices(), current, inherited, top);
    }
    Match from = matching.start(node, current, inherited);
    if (node.count() == QueryNode.Count.ALL) {
      return all(node, from, inherited);
    }
    Match match = first(node, from, inherited);
    if (match == null) {
      return Drafts.NULL;
    }
    return matching.on(
        node,
        match,
        read -> {
          ObjectNode keep = keepOf(node, read, inherited);
          if (top) {
            resultKeep = keep;
          }
          return take(node, read, keep);
        });
  }

  private Draft firstOf(List<QueryNode> choices, Match from, ObjectNode keep, boolean top) {
    List<Draft> open = new ArrayList<>();
    Draft empty = Drafts.NULL;
    for (QueryNode choice : choices) {
      int holesBefore = holes.size();
      int problemsBefore = problems.size();
      Draft draft = value(choice, from, keep, top);
      boolean passedOver = isEmpty(draft);
      if (passedOver) {
        holes.subList(holesBefore, holes.size()).clear();
        problems.subList(problemsBefore, problems.size()).clear();
        // If no choice gives anything, a failed conversion is worth reporting.
        empty =
            empty instanceof Draft.Broken && !failsCheck(draft)
                ? empty
                : draft instanceof Draft.Paged ? Drafts.list(List.of()) : draft;
      } else if (open.isEmpty() && !mayBeEmpty(draft)) {
        return draft;
      } else if (top && !choice.keep().isEmpty()) {
        List<Problem> own = problems.subList(problemsBefore, problems.size());
        ObjectNode added =
            Json.object().<ObjectNode>setAll(resultKeep).retain(choice.keep().keySet());
        open.add(Draft.Kept.of(added, own, draft));
        own.clear();
      } else {
        open.add(draft);
      }
      if (top) {
        resultKeep = keep;
      }
      if (!passedOver && !mayBeEmpty(draft)) {
        break;
      }
    }
    if (!open.isEmpty() && failsCheck(empty)) {
      open.add(empty);
    }
    return open.isEmpty() ? empty : new Draft.FirstOf(open);
  }

  private boolean isEmpty(Draft draft) {
    return draft instanceof Draft.Broken
        || (draft instanceof Draft.Known known && Drafts.isEmpty(known.value()))
        || (draft instanceof Draft.Paged paged
            && paged.items().isEmpty()
            && holes.get(paged.index()).isEmpty());
  }

  private static boolean mayBeEmpty(Draft draft) {
    return draft instanceof Draft.Hole
        || draft instanceof Draft.Required
        || draft instanceof Draft.FirstOf
        || (draft instanceof Draft.Paged paged && paged.items().isEmpty());
  }

  private Draft all(QueryNode node, Match from, ObjectNode keep) {
    ListPage list = listPage(node, from, keep);
    List<Draft> items = new ArrayList<>(list.matches().size());
    for (Match match : admitted(node, list)) {
      items.add(matching.on(node, match, read -> take(node, read, keepOf(node, read, keep))));
      list.took(match, items.get(items.size() - 1));
    }
    String unmet = list.unmet();
    if (unmet != null) {
      return new Draft.Broken(Reason.CHECK_FAILED, unmet);
    }
    return node.next() == null
        ? Drafts.list(items)
        : new Draft.Paged(items, hole(next(node, list, from, keep)));
  }

  /**
   * A page whose links are all unwanted is still a page of its list, so they are dropped only here.
   */
  private List<Match> admitted(QueryNode node, ListPage list) {
    return node.filter().isNone()
        ? list.matches()
        : list.matches().stream().filter(match -> matching.admits(node, match)).toList();
  }

  @SuppressWarnings("ReferenceEquality") // Only the root node is the one that paged to here.
  private boolean isFurtherPage(QueryNode node) {
    return node == root && context.page().link().paging() != null;
  }

  private ListPage listPage(QueryNode node, Match from, ObjectNode keep) {
    List<Match> matches = new ArrayList<>();
    Matches found = matching.find(node, from, true, keep);
    for (Match match = found.next(); match != null; match = found.next()) {
      // Nodes and JSON values are part of the tree; only what an XPath computes is new.
      JsonNode made =
          node.selection().xpath() != null && match instanceof Match.Value value
              ? value.json()
              : null;
      context.heap().addValue(made == null ? 24 : Drafts.weight(made));
      matches.add(match);
      found(node, match);
    }
    observer.selected(node, from, !matches.isEmpty());
    return new ListPage(
        node, context, isFurtherPage(node) ? context.page().link().paging() : null, matches);
  }

  /** The pages that come after this one in its list. */
  private List<Link> next(QueryNode node, ListPage list, Match from, ObjectNode keep) {
    boolean before = matched;
    List<Link> links = further(node, list, from, keep);
    matched = before;
    return links;
  }

  private List<Link> further(QueryNode node, ListPage list, Match from, ObjectNode keep) {
    Pager pager = node.next();
    Paging paging = list.after();
    if (pager == null || paging == null) {
      return List.of();
    }
    PageBody body = context.body();
    if (paging.byParameter() && body != null) {
      paging = paging.withTheme(Theme.of(body));
    }
    QueryNode finder = pager.finder();
    if (finder == null) {
      return pager.byCount(context, paging, keep, node.required() != QueryNode.Required.NO);
    } else if (paging.kind() == Paging.Kind.FORM) {
      Match form = first(finder, from, keep);
      return form == null ? List.of() : pager.byForm(form, paging, keep, context);
    }
    List<Problem> unread = new ArrayList<>();
    JsonNode found = Drafts.finish(value(finder, from, keep, false), "", "", unread);
    // Among all the links of a site, some are no URLs. But a list must not end because its one link
    // cannot be read.
    if (!unread.isEmpty()
        && (paging.kind() == Paging.Kind.CURSOR
            || (pager.isSingle() && unread.get(0).reason() == Reason.BAD_DOCUMENT))) {
      throw new Fault(unread.get(0).reason(), "next: " + unread.get(0).message());
    }
    return paging.kind() == Paging.Kind.LINK
        ? pager.byLinks(
            found,
            new Growth(context.page().finalUrl(), paging.growth(), list.isCopy()),
            paging,
            keep)
        : pager.byCursor(found, context.page().link(), paging, keep);
  }

  /**
   * One broken block of JSON-LD does not hide a good one after it. But a table's first row is its
   * first, and so is a variable's first value.
   */
  private @Nullable Match first(QueryNode node, Match from, ObjectNode keep) {
    Matches all = matching.find(node, from, false, keep);
    Matches matches =
        node.filter().isNone()
            ? all
            : all.flatMap(one -> matching.admits(node, one) ? Matches.of(one) : Matches.none());
    Match first = matches.next();
    Match match = first;
    while (match instanceof Match.Unreadable && node.selection().finder() == null) {
      match = matches.next();
    }
    observer.selected(node, from, first != null);
    found(node, match);
    return match != null ? match : first;
  }

  private ObjectNode keepOf(QueryNode node, Match match, ObjectNode inherited) {
    if (node.keep().isEmpty() || match instanceof Match.Unreadable) {
      return inherited;
    }
    ObjectNode keep = Json.object().setAll(inherited);
    context.heap().addValue(48L * keep.size());
    String url = context.page().link().url().shown();
    node.keep()
        .forEach(
            (name, query) -> {
              int holesBefore = holes.size();
              Draft draft = value(query, match, inherited, false);
              if (holes.size() == holesBefore) {
                keep.set(name, Drafts.finish(draft, "keep." + name, url, problems));
              } else {
                // A placeholder. LateKeep has checked that nothing reads it before it is filled.
                keep.putNull(name);
                lateKeep.put(name, draft);
              }
            });
    return keep;
  }

  private Draft take(QueryNode node, Match match, ObjectNode keep) {
    Deadline.current().tick();
    if (match instanceof Match.Unreadable) {
      return Drafts.of(match);
    }
    if (node.take() instanceof Take.Value value) {
      Draft draft = value.from(match, context);
      observer.took(node, match, draft);
      matched |=
          match instanceof Match.Whole
              && draft instanceof Draft.Known whole
              && Drafts.isTruthy(whole.value());
      context
          .heap()
          .addValue(
              draft instanceof Draft.Known known ? Drafts.weight(known.value()) : LINK_WEIGHT);
      return draft;
    }
    if (node.take() instanceof Take.Follow follow) {
      try {
        return new Draft.Hole(hole(List.of(link(node, follow, match, keep))));
      } catch (FollowTarget.NoLink e) {
        return new Draft.Broken(Reason.EXTRACT_ERROR, e.getMessage());
      }
    }
    Map<String, Draft> fields = new LinkedHashMap<>();
    node.fields().forEach((name, field) -> fields.put(name, value(field, match, keep, false)));
    context.heap().addValue(128 + 48L * fields.size());
    return Drafts.object(fields);
  }

  private Link link(QueryNode node, Take.Follow follow, Match match, ObjectNode keep) {
    if (match instanceof Match.Unreadable unreadable) {
      throw new FollowTarget.NoLink(unreadable.message());
    }
    Link link =
        follow
            .target()
            .resolve(match, follow.query(), keep, context)
            .avoiding(node.filter().except());
    observer.linked(node, link);
    context.heap().addValue(LINK_WEIGHT + 2L * link.url().toString().length());
    return link;
  }

  private int hole(List<Link> links) {
    holes.add(links);
    return holes.size() - 1;
  }
}
