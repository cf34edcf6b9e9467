package dev.weir.recipe.extract;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.document.Match;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.answer.Problem;
import dev.weir.limit.Deadline;
import dev.weir.recipe.link.FollowTarget;
import dev.weir.recipe.query.NodeOutput;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.Link;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Works out the values of a query's nodes, and collects what else belongs to the answer: its keep,
 * its problems, and the links to the pages that are to fill its holes. Belongs to one thread.
 */
final class AnswerBuilder {
  private static final int LINK_WEIGHT = 400;

  private final Matching matching;
  private final PageContext context;
  private final QueryObserver observer;

  /** These belong to the answer that is being built. */
  private final List<List<Link>> holes = new ArrayList<>();

  private final List<Problem> problems = new ArrayList<>();
  private final Map<String, Draft> pendingKeep = new LinkedHashMap<>();
  private ObjectNode resultKeep;

  AnswerBuilder(Matching matching, PageContext context, QueryObserver observer) {
    this.matching = matching;
    this.context = context;
    this.observer = observer;
    this.resultKeep = context.page().link().keep();
  }

  /** What one match of the outermost node gives. */
  Found result(QueryNode node, Match found, ObjectNode inherited) {
    return matching.on(node, found, match -> resultOf(node, match, inherited));
  }

  private Found resultOf(QueryNode node, Match match, ObjectNode inherited) {
    resultKeep = keepOf(node, match, inherited);
    if (!(node.output() instanceof NodeOutput.Follow follow)
        || Problem.failedCheck(problems) != null) {
      return answer(
          node.output() instanceof NodeOutput.Follow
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

  /** Completes the answer with this value, and starts the next. */
  Found.Answer answer(Draft value) {
    Draft whole =
        pendingKeep.isEmpty()
            ? value
            : new Draft.Kept(new LinkedHashMap<>(pendingKeep), List.of(), value);
    Found.Answer answer =
        new Found.Answer(whole, resultKeep, List.copyOf(problems), List.copyOf(holes));
    pendingKeep.clear();
    problems.clear();
    holes.clear();
    return answer;
  }

  /** With {@code top}, the node gives the result itself, so its keep joins the result's. */
  Draft value(QueryNode node, Match current, ObjectNode inherited, boolean top) {
    return checked(node, unchecked(node, current, inherited, top));
  }

  /** Applies {@code required}. A value that other pages decide is checked once they have. */
  Draft checked(QueryNode node, Draft draft) {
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
    Match match = matching.first(node, from, inherited);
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

  Draft all(QueryNode node, Match from, ObjectNode keep) {
    ListPage list = matching.all(node, from, keep);
    List<Draft> items = new ArrayList<>(list.matches().size());
    for (Match match : matching.admitted(node, list)) {
      items.add(matching.on(node, match, read -> take(node, read, keepOf(node, read, keep))));
      list.took(match, items.get(items.size() - 1));
    }
    String unmet = list.unmet();
    if (unmet != null) {
      return new Draft.Broken(Reason.CHECK_FAILED, unmet);
    }
    return node.next() == null
        ? Drafts.list(items)
        : new Draft.Paged(items, hole(nextPages(list, from, keep)));
  }

  /** The pages that come after this one in its list. */
  List<Link> nextPages(ListPage list, Match from, ObjectNode keep) {
    return matching.withoutCounting(
        () ->
            list.nextPages(
                keep,
                selector -> matching.first(selector, from, keep),
                selector -> value(selector, from, keep, false)));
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
                // A placeholder. KeepOrderCheck has checked that nothing reads it before it is
                // filled.
                keep.putNull(name);
                pendingKeep.put(name, draft);
              }
            });
    return keep;
  }

  private Draft take(QueryNode node, Match match, ObjectNode keep) {
    Deadline.current().tick();
    if (match instanceof Match.Unreadable) {
      return Drafts.of(match);
    }
    if (node.output() instanceof NodeOutput.Value value) {
      Draft draft = value.from(match, context);
      observer.took(node, match, draft);
      matching.took(match, draft);
      context
          .heap()
          .addValue(
              draft instanceof Draft.Known known ? Drafts.weight(known.value()) : LINK_WEIGHT);
      return draft;
    }
    if (node.output() instanceof NodeOutput.Follow follow) {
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

  private Link link(QueryNode node, NodeOutput.Follow follow, Match match, ObjectNode keep) {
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
