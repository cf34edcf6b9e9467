package dev.weir.extract;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.event.Problem;
import dev.weir.event.Reason;
import dev.weir.extract.limit.Deadline;
import dev.weir.extract.tree.Match;
import dev.weir.extract.tree.Matches;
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

  private final Visit visit;
  private final Part root;
  private final Observer observer;

  /** These belong to the {@link Found} that is being built. */
  private final List<List<Link>> holes = new ArrayList<>();

  private final List<Problem> problems = new ArrayList<>();
  private final Map<String, Draft> lateKeep = new LinkedHashMap<>();
  private ObjectNode resultKeep;

  /** Told of every selection that runs. */
  interface Observer {
    void selected(Part part, boolean matched);
  }

  Evaluation(Part root, Visit visit, Observer observer) {
    this.root = root;
    this.visit = visit;
    this.observer = observer;
    this.resultKeep = visit.page().link().keep();
  }

  void run(Match page, Consumer<Found> out) {
    ObjectNode keep = visit.page().link().keep();
    if (root.isList() && !root.fansOut()) {
      out.accept(answer(value(root, page, keep, true)));
      return;
    }
    for (Iterator<Part> parts = root.alternatives().iterator(); parts.hasNext(); ) {
      if (runAlone(parts.next(), page, keep, !parts.hasNext(), out)) {
        return;
      }
    }
  }

  /**
   * Returns false, having given nothing, if the part matches nothing and is not the last resort.
   */
  private boolean runAlone(
      Part part, Match page, ObjectNode keep, boolean lastResort, Consumer<Found> out) {
    Match from = reread(part, page);
    if (part.count() == Part.Count.ALL) {
      out.accept(answer(all(part, from, keep)));
      return true;
    }
    if (part.count() == Part.Count.FIRST) {
      Match match = first(part, from, keep);
      if (match != null || lastResort) {
        out.accept(match == null ? answer(Drafts.NULL) : result(part, match, keep));
      }
      return match != null;
    }
    Sheet sheet = sheet(part, from, keep);
    if (sheet.matches().isEmpty() && !lastResort) {
      return false;
    }
    for (Match match : sheet.matches()) {
      out.accept(result(part, match, keep));
    }
    sheet.next().forEach(link -> out.accept(new Found.Next(link)));
    return true;
  }

  private Found result(Part part, Match match, ObjectNode inherited) {
    resultKeep = keepOf(part, match, inherited);
    if (!(part.take() instanceof Take.Follow follow)) {
      return answer(take(part, match, resultKeep));
    }
    Found.Answer keep = answer(Drafts.NULL);
    try {
      Link link = link(follow, match, resultKeep);
      return keep.holes().isEmpty()
          ? new Found.Onward(link, keep.problems())
          : new Found.Held(link, keep);
    } catch (Target.Unmade e) {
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

  /** With {@code top}, the part gives the result itself, so its keep joins the result's. */
  private Draft value(Part part, Match current, ObjectNode inherited, boolean top) {
    if (part.isList()) {
      return firstOf(part.choices(), current, inherited, top);
    }
    Match from = reread(part, current);
    if (part.count() == Part.Count.ALL) {
      return all(part, from, inherited);
    }
    Match match = first(part, from, inherited);
    if (match == null) {
      return Drafts.NULL;
    }
    ObjectNode keep = keepOf(part, match, inherited);
    if (top) {
      resultKeep = keep;
    }
    return take(part, match, keep);
  }

  private Draft firstOf(List<Part> choices, Match from, ObjectNode keep, boolean top) {
    List<Draft> open = new ArrayList<>();
    Draft empty = Drafts.NULL;
    for (Part choice : choices) {
      int holesBefore = holes.size();
      int problemsBefore = problems.size();
      Draft draft = value(choice, from, keep, top);
      boolean passedOver = isEmpty(draft);
      if (passedOver) {
        holes.subList(holesBefore, holes.size()).clear();
        problems.subList(problemsBefore, problems.size()).clear();
        // If no choice gives anything, a failed conversion is worth reporting.
        empty =
            empty instanceof Draft.Broken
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
        || draft instanceof Draft.FirstOf
        || (draft instanceof Draft.Paged paged && paged.items().isEmpty());
  }

  private Draft all(Part part, Match from, ObjectNode keep) {
    Sheet sheet = sheet(part, from, keep);
    List<Draft> items = new ArrayList<>(sheet.matches().size());
    for (Match match : sheet.matches()) {
      items.add(take(part, match, keepOf(part, match, keep)));
    }
    return part.next() == null ? Drafts.list(items) : new Draft.Paged(items, hole(sheet.next()));
  }

  /** All the matches of one page, and the pages after it. */
  private record Sheet(List<Match> matches, List<Link> next) {}

  @SuppressWarnings("ReferenceEquality") // Only the root part is the one that paged to here.
  private Sheet sheet(Part part, Match from, ObjectNode keep) {
    List<Match> matches = new ArrayList<>();
    Matches found = part.selection().run(from, true, keep, visit);
    for (Match match = found.next(); match != null; match = found.next()) {
      // Nodes and JSON values are part of the tree; only what an XPath computes is new.
      JsonNode made =
          part.selection().xpath() != null && match instanceof Match.Value value
              ? value.json()
              : null;
      visit.heap().addValue(made == null ? 24 : Drafts.weight(made));
      matches.add(match);
    }
    observer.selected(part, !matches.isEmpty());
    Pager pager = part.next();
    if (pager == null) {
      return new Sheet(matches, List.of());
    }
    Link link = visit.page().link();
    Paging paging = part == root ? link.paging() : null;
    String host = paging != null ? paging.host() : visit.page().finalUrl().host();
    Part finder = pager.finder();
    if (finder != null) {
      Draft next = value(finder, from, keep, false);
      return new Sheet(
          matches,
          pager.param() == null
              ? pager.byLinks(next, host, keep)
              : pager.byCursor(next, link, host, keep));
    }
    long hash = Pager.hash(matches);
    return matches.isEmpty() || (paging != null && paging.previousMatches() == hash)
        ? new Sheet(List.of(), List.of())
        : new Sheet(matches, pager.byCount(hash, link, host, keep));
  }

  /** One broken block of JSON-LD does not hide a good one after it. */
  private @Nullable Match first(Part part, Match from, ObjectNode keep) {
    Matches matches = part.selection().run(from, false, keep, visit);
    Match first = matches.next();
    Match match = first;
    while (match instanceof Match.Unreadable) {
      match = matches.next();
    }
    observer.selected(part, first != null);
    return match != null ? match : first;
  }

  private static Match reread(Part part, Match from) {
    return part.parse() != null && from instanceof Match.Whole whole
        ? new Match.Whole(whole.body().as(part.parse()))
        : from;
  }

  private ObjectNode keepOf(Part part, Match match, ObjectNode inherited) {
    if (part.keep().isEmpty() || match instanceof Match.Unreadable) {
      return inherited;
    }
    ObjectNode keep = Json.object().setAll(inherited);
    visit.heap().addValue(48L * keep.size());
    String url = visit.page().link().url().shown();
    part.keep()
        .forEach(
            (name, query) -> {
              int holesBefore = holes.size();
              Draft draft = value(query, match, inherited, false);
              if (holes.size() == holesBefore) {
                keep.set(name, Drafts.finish(draft, "keep." + name, url, problems));
              } else {
                // Only holds its place: LateKeep has seen to it that nothing reads it yet.
                keep.putNull(name);
                lateKeep.put(name, draft);
              }
            });
    return keep;
  }

  private Draft take(Part part, Match match, ObjectNode keep) {
    Deadline.current().tick();
    if (match instanceof Match.Unreadable) {
      return Drafts.of(match);
    }
    if (part.take() instanceof Take.Value value) {
      Draft draft = value.from(match, visit);
      visit
          .heap()
          .addValue(
              draft instanceof Draft.Known known ? Drafts.weight(known.value()) : LINK_WEIGHT);
      return draft;
    }
    if (part.take() instanceof Take.Follow follow) {
      try {
        return new Draft.Hole(hole(List.of(link(follow, match, keep))));
      } catch (Target.Unmade e) {
        return new Draft.Broken(Reason.EXTRACT_ERROR, e.getMessage());
      }
    }
    Map<String, Draft> fields = new LinkedHashMap<>();
    part.fields().forEach((name, field) -> fields.put(name, value(field, match, keep, false)));
    visit.heap().addValue(128 + 48L * fields.size());
    return Drafts.object(fields);
  }

  private Link link(Take.Follow follow, Match match, ObjectNode keep) {
    if (match instanceof Match.Unreadable unreadable) {
      throw new Target.Unmade(unreadable.message());
    }
    Link link = follow.target().resolve(match, follow.query(), keep, visit);
    visit.heap().addValue(LINK_WEIGHT + 2L * link.url().toString().length());
    return link;
  }

  private int hole(List<Link> links) {
    holes.add(links);
    return holes.size() - 1;
  }
}
