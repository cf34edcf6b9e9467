package dev.weir.crawl;

import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Failure;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Keys;
import dev.weir.event.Problem;
import dev.weir.event.Reason;
import dev.weir.event.Result;
import dev.weir.event.Units;
import dev.weir.extract.Draft;
import dev.weir.extract.Found;
import dev.weir.extract.Link;
import dev.weir.extract.Paging;
import dev.weir.fetch.Cookies;
import dev.weir.job.Cursor;
import dev.weir.job.Job;
import dev.weir.job.Limits;
import dev.weir.job.Note;
import dev.weir.job.Part;
import dev.weir.job.Slot;
import dev.weir.job.StepRun;
import dev.weir.job.Visit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a query found on a page into records. A finished result goes straight to its topic;
 * whatever needs another page goes to the crawl stage. For one thread at a time.
 */
public final class PageOutput {
  private static final Draft NO_ITEMS = new Draft.Items(List.of());

  private final Visit visit;
  private final Job job;
  private final Limits limits;
  private final TaskOutput out;
  private final int status;
  private final String fetchedAt;
  private long ids;
  private boolean filled;
  private @Nullable ObjectNode retry;
  private @Nullable StepRun stepRun;

  /** For a page that arrived with this status, and left the job with these cookies. */
  public PageOutput(Visit visit, Limits limits, Cookies cookies, int status, String fetchedAt) {
    this.visit = visit;
    this.job = visit.job();
    this.limits = limits;
    this.out = new TaskOutput(visit, cookies, limits);
    this.status = status;
    this.fetchedAt = fetchedAt;
    Cursor cursor = visit.cursor();
    ids = cursor == null ? 0 : cursor.ids();
    if (visit.root() != null && job.shape() != Job.Shape.SINGLE) {
      out.note(new Note.Seen(PageKey.of(job.lineage().file(), visit.link(), null)));
    }
  }

  /** For a page that gives nothing, or only a failure. */
  public PageOutput(Visit visit, Limits limits) {
    this(visit, limits, Cookies.NONE, 0, "");
    if (visit.hop() != null) {
      out.note(new Note.Left(PageKey.of(visit)));
    }
  }

  public void accept(Found found) {
    Slot slot = visit.slot();
    if (found instanceof Found.Answer answer) {
      if (slot == null) {
        answer(answer, null);
      } else {
        fill(slot, answer);
      }
    } else if (found instanceof Found.Onward onward) {
      onward(onward.link(), plus(onward.problems()));
    } else if (found instanceof Found.Held held) {
      hold(held);
    } else if (found instanceof Found.Next next) {
      load(next.link(), null, visit.problems());
    } else if (found instanceof Found.Miss miss) {
      Failure failure = visit.failure(miss.reason(), miss.message(), status, 1);
      failed(failure.with(miss.keep(), failure.event()));
    }
  }

  /** A fault in place of the page, or of the rest of it. */
  public void fail(Reason reason, String message, int httpStatus, int attempts) {
    failed(visit.failure(reason, message, httpStatus, attempts));
  }

  public long bytes() {
    return out.bytes();
  }

  /** How many ids this page's drafts and holes have used, for a {@link Cursor}. */
  public long ids() {
    return ids;
  }

  /** Takes what is gathered so far; more will follow. */
  public Batch take() {
    return out.take();
  }

  /** Takes the rest, and ends the page. */
  public Batch end() {
    Slot slot = visit.slot();
    if (slot != null && !filled) {
      Draft nothing = slot.continuesList() ? NO_ITEMS : new Draft.Known(NullNode.getInstance());
      fill(slot, new Part(visit.named(), 0, nothing));
    }
    if (slot != null && slot.continuesList()) {
      out.note(new Note.Advance(slot));
    }
    return stepRun == null ? out.end() : out.handOn(stepRun);
  }

  /** The link travels without its keep, which the draft has. */
  private void hold(Found.Held held) {
    if (oversized(held.link(), List.of()) == null) {
      answer(held.keep(), held.link().with(Json.object()));
    } else {
      load(held.link(), null, List.of());
    }
  }

  private void answer(Found.Answer answer, @Nullable Link held) {
    Result head =
        new Result(
            job.id(),
            visit.named(),
            visit.url().shown(),
            status,
            fetchedAt,
            NullNode.getInstance(),
            answer.keep(),
            plus(answer.problems()));
    if (answer.holes().isEmpty()) {
      finished(Assembly.complete(head, new Part(visit.named(), 0, answer.value()), (h, p) -> null));
      return;
    }
    long draft = newIds(1);
    long firstHole = newIds(answer.holes().size());
    byte[] part = new Part(visit.named(), firstHole, answer.value()).toBytes();
    if (fits(head, part.length)) {
      out.note(
          new Note.Open(draft, new Note.Row(head, retry()), part, answer.holes().size(), held));
      holes(draft, firstHole, answer, -1);
    }
  }

  private void finished(Result result) {
    boolean join = job.shape() == Job.Shape.JOIN;
    if (!join && job.steps().isEmpty()) {
      out.result(result, this::retry);
    } else if (fits(result, 0)) {
      if (job.shape() == Job.Shape.SINGLE) {
        stepRun = new StepRun(job, 0, result, retry());
      } else {
        out.note(new Note.Row(result, join ? null : retry()));
      }
    }
  }

  /** Fails the result unless the internal topics can carry it, with this many bytes more. */
  private boolean fits(Result result, int more) {
    Fault fault = limits.oversizedDraft(result, more);
    if (fault != null) {
      failed(Failure.of(result, fault, retry()));
    }
    return fault == null;
  }

  private void fill(Slot slot, Found.Answer answer) {
    long firstHole = newIds(answer.holes().size());
    int own = slot.continuesList() && answer.value() instanceof Draft.Paged p ? p.index() : -1;
    Draft value =
        slot.whole()
            ? Draft.Kept.of(answer.keep(), plus(answer.problems()), answer.value())
            : answer.value();

    int holes = answer.holes().size() - (own < 0 ? 0 : 1);
    filled = true;
    Note.Fill fill = Note.Fill.of(slot, new Part(visit.named(), firstHole, value), holes);
    out.note(fill.size() > limits.draft() ? Note.Fill.tooLarge(slot) : fill);
    holes(slot.draft(), firstHole, answer, own);
    if (own >= 0) {
      push(slot, answer.holes().get(own));
    }
  }

  private void fill(Slot slot, Part part) {
    filled = true;
    out.note(Note.Fill.of(slot, part, 0));
  }

  /** Asks for the pages of each hole, apart from the one that continues this page's own list. */
  private void holes(long draft, long firstHole, Found.Answer answer, int own) {
    Slot outer = visit.slot();
    List<Integer> whole =
        outer == null || outer.whole() ? wholeHoles(answer.value()).toList() : List.of();
    for (int i = 0; i < answer.holes().size(); i++) {
      List<Link> links = answer.holes().get(i);
      Slot slot = new Slot(draft, firstHole + i, 0, whole.contains(i));
      if (links.size() == 1 && links.get(0).paging() == null) {
        load(links.get(0), slot, List.of());
      } else if (i != own) {
        out.note(new Note.Seen(PageKey.of(0, visit.link(), slot)));
        out.note(new Note.Seen(PageKey.of(0, visit.link(), slot, visit.url(), visit.request())));
        push(slot, links);
        out.note(new Note.Advance(slot));
      }
    }
  }

  /** The holes whose value may become the draft's own. */
  private static Stream<Integer> wholeHoles(Draft draft) {
    if (draft instanceof Draft.FirstOf first) {
      return first.choices().stream().flatMap(PageOutput::wholeHoles);
    }
    if (draft instanceof Draft.Kept kept) {
      return wholeHoles(kept.value());
    }
    return draft instanceof Draft.Hole hole ? Stream.of(hole.index()) : Stream.empty();
  }

  private void push(Slot list, List<Link> links) {
    for (int i = links.size() - 1; i >= 0; i--) {
      if (oversized(links.get(i), List.of()) == null) {
        out.note(new Note.Push(list, links.get(i)));
      } else {
        out.note(Note.Fill.tooLarge(list));
      }
    }
  }

  /** A page whose value is another page's value hands its slot, if it has one, to that page. */
  private void onward(Link link, List<Problem> problems) {
    filled = true;
    load(link, visit.slot(), problems);
  }

  private void load(Link link, @Nullable Slot slot, List<Problem> problems) {
    Fault fault = oversized(link, problems);
    String url = Keys.shorten(link.url().shown());
    if (fault == null) {
      out.note(new Note.Load(link, slot, problems));
    } else if (slot != null) {
      out.note(Note.Fill.of(slot, Part.broken(url, fault.reason(), fault.getMessage()), 0));
    } else {
      failed(
          new Failure(job.id(), url, fault.reason(), 0, fault.getMessage(), 0, link.keep(), null));
    }
  }

  static @Nullable Fault oversized(Link link, List<Problem> problems) {
    long size = Drafts.LINK.write(link).length;
    for (Problem problem : problems) {
      size += Json.bytes(problem.toJson()).length;
    }
    return size <= Limits.LINK
        ? null
        : new Fault(
            Reason.TOO_LARGE,
            "the link takes "
                + Units.showSize(size)
                + " with its request and keep, and the limit is "
                + Units.showSize(Limits.LINK)
                + "; put less in keep");
  }

  private void failed(Failure failure) {
    Slot slot = visit.slot();
    if (failure.status() == 404 && visit.pagedBy(Paging.Kind.COUNT)) {
      return;
    }
    if (slot != null) {
      fill(slot, Part.broken(visit.named(), failure.reason(), failure.message()));
    } else if (job.shape() == Job.Shape.JOIN) {
      out.note(new Note.Failed(failure.with(Json.object(), null)));
    } else {
      out.failure(failure);
    }
  }

  private List<Problem> plus(List<Problem> more) {
    if (more.isEmpty()) {
      return visit.problems();
    }
    List<Problem> all = new ArrayList<>(visit.problems());
    all.addAll(more);
    return all;
  }

  private long newIds(int count) {
    ids += count;
    return (visit.number() << 32) + ids - count;
  }

  private ObjectNode retry() {
    if (retry == null) {
      retry = visit.retry();
    }
    return retry;
  }
}
