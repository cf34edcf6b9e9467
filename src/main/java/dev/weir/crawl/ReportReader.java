package dev.weir.crawl;

import dev.weir.event.Problem;
import dev.weir.event.Reason;
import dev.weir.extract.Draft;
import dev.weir.extract.Link;
import dev.weir.job.Job;
import dev.weir.job.Limits;
import dev.weir.job.Note;
import dev.weir.job.Part;
import dev.weir.job.Report;
import dev.weir.job.Shelf.Kind;
import dev.weir.job.Slot;
import dev.weir.job.Table;
import dev.weir.job.Visit;
import dev.weir.job.WireIn;
import dev.weir.job.WireOut;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Acts on the notes of one report: decides which links to load, and files each part. */
final class ReportReader {
  private final Report report;
  private final Ledger ledger;
  private final JobState state;
  private final Table table;
  private final Drafts drafts;

  ReportReader(Report report, Ledger ledger, Table table, Limits limits) {
    this.report = report;
    this.ledger = ledger;
    this.state = ledger.state;
    this.table = table;
    this.drafts = new Drafts(table, ledger.shelf, limits, ledger::deliver);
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
        moved(moved.visit());
      } else if (!state.stopped()) {
        act(note);
      }
    }
  }

  private void act(Note note) {
    if (note instanceof Note.Seen seen) {
      claim(seen.page(), report.task());
    } else if (note instanceof Note.Load load) {
      load(load.link(), load.slot(), load.problems());
    } else if (note instanceof Note.Open open) {
      drafts.open(open, state.rows++);
    } else if (note instanceof Note.Fill fill) {
      drafts.fill(fill.slot(), fill.part(), fill.holes());
    } else if (note instanceof Note.Push push) {
      if (drafts.isOpen(push.list()) && owner(key(push.link(), push.list())) < 0) {
        drafts.push(push.list(), push.link());
      }
    } else if (note instanceof Note.Advance advance) {
      advance(advance.list());
    } else if (note instanceof Note.Row row) {
      ledger.deliver(row);
    } else if (note instanceof Note.Failed failed) {
      ledger.fail(failed.failure());
    }
  }

  /** Inside a value a link is loaded each time it occurs; for results of its own, only once. */
  private void load(Link link, @Nullable Slot slot, List<Problem> problems) {
    if (slot != null) {
      if (drafts.isOpen(slot) && !send(link, slot, problems, null)) {
        drafts.fill(slot, overLimit(link), 0);
      }
      return;
    }
    byte[] key = key(link, null);
    if (owner(key) < 0
        && !send(link, null, problems, key)
        && report.job().shape() == Job.Shape.NESTED) {
      ledger.fail(visit(0, link, null, problems).failure(Reason.PAGE_LIMIT, limitMessage(), 0, 0));
    }
  }

  /** Loads a list's next page, or ends the list. One page at a time keeps their order fixed. */
  private void advance(Slot list) {
    if (!drafts.isOpen(list)) {
      return;
    }
    Slot next = new Slot(list.draft(), list.hole(), list.page() + 1);
    for (Link link; (link = drafts.pop(list)) != null; ) {
      byte[] key = key(link, list);
      if (owner(key) < 0) {
        if (send(link, next, List.of(), key)) {
          return;
        }
        drafts.fill(next, overLimit(link), 0);
        break;
      }
    }
    drafts.endList(list);
  }

  private void moved(Visit visit) {
    Slot slot = visit.slot();
    int file = slot == null ? report.job().lineage().file() : 0;
    byte[] key = PageKey.of(file, visit.link(), slot, visit.url(), visit.request());
    // The event's own page always goes on, as its last note begins the job's closing records.
    if (visit.root() != null || (!state.stopped() && claim(key, visit.number()))) {
      claim(key, visit.number());
      ledger.send(visit);
      return;
    }
    state.running--;
    if (slot != null && !state.stopped()) {
      drafts.fill(slot, new Part(visit.named(), 0, new Draft.Items(List.of())).toBytes(), 0);
      advance(slot);
    }
  }

  /** Sends a page to the frontier and marks it as seen, unless the job is at its page limit. */
  private boolean send(
      Link link, @Nullable Slot slot, List<Problem> problems, byte @Nullable [] key) {
    if (state.pages >= report.job().maxPages()) {
      state.truncated = true;
      return false;
    }
    state.pages++;
    long number = ledger.newTask();
    if (key != null) {
      mark(key, number);
    }
    ledger.send(visit(number, link, slot, problems));
    return true;
  }

  private Visit visit(long number, Link link, @Nullable Slot slot, List<Problem> problems) {
    return new Visit(
        report.job(), number, link, null, slot, problems, report.cookies(), null, null);
  }

  private byte[] key(Link link, @Nullable Slot list) {
    return PageKey.of(list == null ? report.job().lineage().file() : 0, link, list);
  }

  /** Whether the page is this task's, which it stays if it redirects to itself for a cookie. */
  private boolean claim(byte[] page, long task) {
    long owner = owner(page);
    if (owner < 0) {
      mark(page, task);
    }
    return owner < 0 || owner == task;
  }

  private long owner(byte[] page) {
    byte[] stored = table.get(ledger.shelf.key(Kind.SEEN, page));
    return stored == null ? -1 : new WireIn(stored).number();
  }

  private void mark(byte[] page, long task) {
    table.put(ledger.shelf.key(Kind.SEEN, page), new WireOut().number(task).toBytes());
  }

  private byte[] overLimit(Link link) {
    return Part.broken(link.url().shown(), Reason.PAGE_LIMIT, limitMessage()).toBytes();
  }

  private String limitMessage() {
    return "the event has reached its limit of "
        + report.job().maxPages()
        + " pages; raise maxPages or --max-pages";
  }
}
