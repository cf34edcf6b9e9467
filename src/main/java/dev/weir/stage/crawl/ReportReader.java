package dev.weir.stage.crawl;

import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Reason;
import dev.weir.event.answer.Problem;
import dev.weir.fetch.http.Cookies;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Link;
import dev.weir.stage.CrawlContext;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Note;
import dev.weir.stage.job.PageKey;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.Report;
import dev.weir.stage.job.draft.PagePart;
import dev.weir.stage.job.draft.Placement;
import dev.weir.stage.job.outgoing.RecordLimits;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Acts on the notes of one report: decides which links to load, and stores each page's part. */
final class ReportReader {
  private final Report report;
  private final JobLedger ledger;
  private final RecordLimits limits;
  private final JobState state;
  private final SeenPages seenPages;
  private final DraftStore drafts;
  private final NextLevel nextLevel;
  private final NextPageLinks nextPageLinks;

  ReportReader(Report report, JobLedger ledger, CrawlContext context) {
    this.report = report;
    this.ledger = ledger;
    limits = context.limits();
    state = ledger.state;
    seenPages = new SeenPages(context.table(), ledger.jobKeys);
    nextLevel = new NextLevel(context.table(), ledger.jobKeys, state);
    nextPageLinks = new NextPageLinks(context.table(), ledger.jobKeys);
    drafts = new DraftStore(context, ledger.job, ledger::deliver, this::release);
  }

  void read() {
    for (Note note : report.notes()) {
      if (note instanceof Note.Begin begin) {
        ledger.begin(begin);
      } else if (note instanceof Note.Parked) {
        state.parked++;
      } else if (note instanceof Note.Unparked unparked) {
        ledger.unpark(unparked.task());
      } else if (note instanceof Note.Sent sent) {
        state.results += sent.results();
        state.failures += sent.failures();
        Objects.requireNonNullElse(sent.missing(), Map.<String, Long>of())
            .forEach(state::addMissing);
      } else if (note instanceof Note.End end) {
        state.running--;
        state.cancelled |= end.cancelled();
      } else if (note instanceof Note.Moved moved) {
        state.running--;
        ledger.guarded(() -> moved(moved.task()));
      } else if (!state.stopped()) {
        ledger.guarded(() -> act(note));
      }
    }
    if (state.released < state.held) {
      ledger.guarded(
          () ->
              nextLevel.release(
                  (link, problems, cookies) -> load(link, null, problems, cookies),
                  report.job().options().maxPages()));
    }
  }

  private void act(Note note) {
    if (note instanceof Note.Seen seen) {
      if (seenPages.isNew(seen.page())) {
        seenPages.add(seen.page(), report.task());
      }
    } else if (note instanceof Note.Left left) {
      PageTask waiting = seenPages.leave(left.page(), report.task());
      if (waiting != null) {
        ledger.send(waiting);
      }
    } else if (note instanceof Note.Load load
        && load.placement() == null
        && load.link().goesByLevel()) {
      loadByLevel(load);
    } else if (note instanceof Note.Load load) {
      load(load.link(), load.placement(), load.problems(), report.cookies());
    } else if (note instanceof Note.Open open) {
      drafts.open(open, nextPlace(), report.cookies());
    } else if (note instanceof Note.Fill fill) {
      drafts.fill(fill);
    } else if (note instanceof Note.Push push) {
      if (drafts.isOpen(push.list()) && seenPages.isNew(key(push.link(), push.list()))) {
        nextPageLinks.push(push.list(), push.link());
      }
    } else if (note instanceof Note.Advance advance) {
      advance(advance.list());
    } else if (note instanceof Note.Row row) {
      ledger.deliver(row, nextPlace(), 0, null);
    } else if (note instanceof Note.JoinRow row) {
      ledger.addToJoin(row, nextPlace());
    } else if (note instanceof Note.Saw saw) {
      ledger.saw(saw.result());
    } else if (note instanceof Note.Absent absent) {
      ledger.cover(coverage -> coverage.absent(absent.url()));
    } else if (note instanceof Note.Listed listed) {
      ledger.cover(coverage -> coverage.see(listed.sighting()));
    } else if (note instanceof Note.Paged paged) {
      ledger.cover(coverage -> coverage.paged(paged.inValue()));
    } else if (note instanceof Note.Failed failed) {
      ledger.abort(failed.failure());
    }
  }

  /** Tasks are numbered in link order, so a join's rows from followed pages keep that order. */
  private long nextPlace() {
    return (report.task() << 32) + state.rows++;
  }

  private void release(Link link, List<Problem> problems, Cookies cookies) {
    Fault fault = limits.oversized(link, problems);
    if (fault == null) {
      load(link, null, problems, cookies);
    } else {
      fail(link, problems, cookies, fault);
    }
  }

  /** Inside a value a link is loaded each time it occurs; for results of its own, only once. */
  private void load(
      Link link, @Nullable Placement placement, List<Problem> problems, Cookies cookies) {
    if (placement != null) {
      if (drafts.isOpen(placement) && !send(link, placement, problems, cookies, null)) {
        drafts.fill(overLimit(placement, link));
      }
      return;
    }
    byte[] key = key(link, null);
    if (seenPages.isNew(key)
        && !send(link, null, problems, cookies, key)
        && report.job().shape() == Job.Shape.NESTED) {
      fail(link, problems, cookies, new Fault(Reason.PAGE_LIMIT, limitMessage()));
    }
  }

  /** Loads a list's next page, or ends the list. One page at a time keeps their order fixed. */
  private void advance(Placement list) {
    if (!drafts.isOpen(list)) {
      return;
    }
    Placement next = new Placement(list.draft(), list.hole(), list.page() + 1, false);
    for (Link link; (link = nextPageLinks.pop(list)) != null; ) {
      byte[] key = key(link, list);
      if (seenPages.isNew(key)) {
        if (send(link, next, List.of(), report.cookies(), key)) {
          return;
        }
        drafts.fill(overLimit(next, link));
        break;
      }
    }
    drafts.endList(list);
  }

  private void moved(PageTask pageTask) {
    Placement placement = pageTask.placement();
    byte[] key = PageKey.of(pageTask);
    boolean nearer =
        placement == null && pageTask.link().goesByLevel() && nextLevel.reach(key, pageTask.link());
    // The event's own page always goes on, since it must still send the job's Note.Begin.
    // So does a page that is loaded for one of its items, which has been seen before.
    if ((!state.stopped() && seenPages.take(key, pageTask.number()))
        || pageTask.root() != null
        || pageTask.item() != null) {
      ledger.send(pageTask);
      return;
    }
    if (state.stopped()) {
      return;
    }
    if (placement == null) {
      if (nearer && report.job().retriedAt() != 0 && !state.truncated) {
        loadLinksAgain(pageTask.link(), pageTask.cookies());
      }
      seenPages.await(key, pageTask);
      ledger.cover(coverage -> coverage.merged(pageTask));
    } else {
      // A list loads one page at a time, so the task with the claim has already loaded this one.
      drafts.fill(
          Note.Fill.of(
              placement, new PagePart(pageTask.named(), 0, new Draft.Items(List.of())), 0));
      advance(placement);
    }
  }

  /** Sends a page to the frontier and marks it as seen, unless the job is at its page limit. */
  private boolean send(
      Link link,
      @Nullable Placement placement,
      List<Problem> problems,
      Cookies cookies,
      byte @Nullable [] key) {
    if (state.pages - state.pagesRepeated >= report.job().options().maxPages()) {
      state.truncated = true;
      return false;
    }
    state.pages++;
    long number = ledger.newTask();
    if (key != null) {
      seenPages.add(key, number);
    }
    if (placement != null && report.job().batch() != null) {
      drafts.countPage(placement);
    }
    ledger.send(PageTask.of(report.job(), number, link, null, placement, problems, cookies));
    return true;
  }

  /** Sends the failure of a link that is not loaded. */
  private void fail(Link link, List<Problem> problems, Cookies cookies, Fault fault) {
    PageTask task = PageTask.of(report.job(), 0, link, null, null, problems, cookies);
    ledger.fail(task.failure(fault.reason(), fault.getMessage(), 0, 0));
  }

  private byte[] key(Link link, @Nullable Placement list) {
    return PageKey.of(report.job(), link, list);
  }

  private Note.Fill overLimit(Placement placement, Link link) {
    return Note.Fill.of(
        placement, PagePart.broken(link.url().shown(), Reason.PAGE_LIMIT, limitMessage()), 0);
  }

  private String limitMessage() {
    return "the event has reached its limit of %s pages; raise maxPages or %s"
        .formatted(report.job().options().maxPages(), Flag.MAX_PAGES);
  }

  private void loadByLevel(Note.Load load) {
    byte[] page = key(load.link(), null);
    if (state.truncated) {
      return;
    } else if (!nextLevel.knows(page)) {
      if (seenPages.isNew(page)) {
        nextLevel.hold(page, load.link(), load.problems(), report.cookies());
      }
    } else if (report.job().retriedAt() != 0 && nextLevel.reach(page, load.link())) {
      if (seenPages.isNew(page)) {
        load(load.link(), null, load.problems(), report.cookies());
      } else {
        loadLinksAgain(load.link(), report.cookies());
      }
    }
  }

  /** The page is nearer than it seemed, so its links lead further within the crawl's depth. */
  private void loadLinksAgain(Link link, Cookies cookies) {
    Job job = report.job();
    PageTask task = PageTask.of(job, 0, link, null, null, List.of(), cookies);
    ledger.send(task.again(job, ledger.newTask(), PageTask.LINKS));
  }
}
