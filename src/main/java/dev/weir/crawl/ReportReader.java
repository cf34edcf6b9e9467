package dev.weir.crawl;

import dev.weir.event.Fault;
import dev.weir.event.Problem;
import dev.weir.event.Reason;
import dev.weir.extract.Draft;
import dev.weir.extract.Link;
import dev.weir.fetch.Cookies;
import dev.weir.job.Job;
import dev.weir.job.Limits;
import dev.weir.job.Note;
import dev.weir.job.Part;
import dev.weir.job.Report;
import dev.weir.job.Shelf.Kind;
import dev.weir.job.Slot;
import dev.weir.job.Visit;
import dev.weir.store.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Acts on the notes of one report: decides which links to load, and files each part. */
final class ReportReader {
  private final Report report;
  private final Ledger ledger;
  private final JobState state;
  private final Claims claims;
  private final Drafts drafts;

  ReportReader(Report report, Ledger ledger, Table table, Limits limits) {
    this.report = report;
    this.ledger = ledger;
    this.state = ledger.state;
    this.claims = new Claims(table, ledger.shelf);
    this.drafts = new Drafts(table, ledger.shelf, limits, ledger::deliver, this::release);
  }

  void read() {
    for (Note note : report.notes()) {
      if (note instanceof Note.Begin begin) {
        ledger.keep(Kind.CANCELLED_FAILURE, begin.cancelled());
      } else if (note instanceof Note.Sent sent) {
        state.results += sent.results();
        state.failures += sent.failures();
      } else if (note instanceof Note.End end) {
        state.running--;
        state.cancelled |= end.cancelled();
      } else if (note instanceof Note.Moved moved) {
        state.running--;
        ledger.guarded(() -> moved(moved.visit()));
      } else if (!state.stopped()) {
        ledger.guarded(() -> act(note));
      }
    }
  }

  private void act(Note note) {
    if (note instanceof Note.Seen seen) {
      if (claims.isNew(seen.page())) {
        claims.add(seen.page(), report.task());
      }
    } else if (note instanceof Note.Left left) {
      Visit waiting = claims.leave(left.page(), report.task());
      if (waiting != null) {
        ledger.send(waiting);
      }
    } else if (note instanceof Note.Load load) {
      load(load.link(), load.slot(), load.problems(), report.cookies());
    } else if (note instanceof Note.Open open) {
      drafts.open(open, nextPlace(), report.cookies());
    } else if (note instanceof Note.Fill fill) {
      drafts.fill(fill);
    } else if (note instanceof Note.Push push) {
      if (drafts.isOpen(push.list()) && claims.isNew(key(push.link(), push.list()))) {
        drafts.push(push.list(), push.link());
      }
    } else if (note instanceof Note.Advance advance) {
      advance(advance.list());
    } else if (note instanceof Note.Row row) {
      ledger.deliver(row, nextPlace());
    } else if (note instanceof Note.Failed failed) {
      ledger.abort(failed.failure());
    }
  }

  /** Tasks are numbered in link order, so a join's rows from followed pages keep that order. */
  private long nextPlace() {
    return (report.task() << 32) + state.rows++;
  }

  private void release(Link link, List<Problem> problems, Cookies cookies) {
    Fault fault = PageOutput.oversized(link, problems);
    if (fault == null) {
      load(link, null, problems, cookies);
    } else {
      ledger.fail(
          visit(0, link, null, problems, cookies)
              .failure(fault.reason(), fault.getMessage(), 0, 0));
    }
  }

  /** Inside a value a link is loaded each time it occurs; for results of its own, only once. */
  private void load(Link link, @Nullable Slot slot, List<Problem> problems, Cookies cookies) {
    if (slot != null) {
      if (drafts.isOpen(slot) && !send(link, slot, problems, cookies, null)) {
        drafts.fill(overLimit(slot, link));
      }
      return;
    }
    byte[] key = key(link, null);
    if (claims.isNew(key)
        && !send(link, null, problems, cookies, key)
        && report.job().shape() == Job.Shape.NESTED) {
      ledger.fail(
          visit(0, link, null, problems, cookies).failure(Reason.PAGE_LIMIT, limitMessage(), 0, 0));
    }
  }

  /** Loads a list's next page, or ends the list. One page at a time keeps their order fixed. */
  private void advance(Slot list) {
    if (!drafts.isOpen(list)) {
      return;
    }
    Slot next = new Slot(list.draft(), list.hole(), list.page() + 1, false);
    for (Link link; (link = drafts.pop(list)) != null; ) {
      byte[] key = key(link, list);
      if (claims.isNew(key)) {
        if (send(link, next, List.of(), report.cookies(), key)) {
          return;
        }
        drafts.fill(overLimit(next, link));
        break;
      }
    }
    drafts.endList(list);
  }

  private void moved(Visit visit) {
    Slot slot = visit.slot();
    byte[] key = PageKey.of(visit);
    // The event's own page always goes on, as its last note begins the job's closing records.
    if ((!state.stopped() && claims.take(key, visit.number())) || visit.root() != null) {
      ledger.send(visit);
      return;
    }
    if (state.stopped()) {
      return;
    }
    if (slot == null) {
      claims.await(key, visit);
    } else {
      // A list loads one page at a time, so the holder has had its page.
      drafts.fill(Note.Fill.of(slot, new Part(visit.named(), 0, new Draft.Items(List.of())), 0));
      advance(slot);
    }
  }

  /** Sends a page to the frontier and marks it as seen, unless the job is at its page limit. */
  private boolean send(
      Link link,
      @Nullable Slot slot,
      List<Problem> problems,
      Cookies cookies,
      byte @Nullable [] key) {
    if (state.pages >= report.job().maxPages()) {
      state.truncated = true;
      return false;
    }
    state.pages++;
    long number = ledger.newTask();
    if (key != null) {
      claims.add(key, number);
    }
    ledger.send(visit(number, link, slot, problems, cookies));
    return true;
  }

  private Visit visit(
      long number, Link link, @Nullable Slot slot, List<Problem> problems, Cookies cookies) {
    return Visit.of(report.job(), number, link, null, slot, problems, cookies);
  }

  private byte[] key(Link link, @Nullable Slot list) {
    return PageKey.of(list == null ? report.job().lineage().file() : 0, link, list);
  }

  private Note.Fill overLimit(Slot slot, Link link) {
    return Note.Fill.of(
        slot, Part.broken(link.url().shown(), Reason.PAGE_LIMIT, limitMessage()), 0);
  }

  private String limitMessage() {
    return "the event has reached its limit of "
        + report.job().maxPages()
        + " pages; raise maxPages or --max-pages";
  }
}
