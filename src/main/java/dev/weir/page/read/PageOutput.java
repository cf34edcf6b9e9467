package dev.weir.page.read;

import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.UserObject;
import dev.weir.event.answer.Failure;
import dev.weir.event.answer.Problem;
import dev.weir.event.answer.Result;
import dev.weir.fetch.http.Cookies;
import dev.weir.recipe.extract.FilledFields;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.value.Draft;
import dev.weir.recipe.value.Drafts;
import dev.weir.recipe.value.Link;
import dev.weir.recipe.value.Paging;
import dev.weir.stage.crawl.Assembly;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Note;
import dev.weir.stage.job.PageKey;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.StepTask;
import dev.weir.stage.job.StreamCheckpoint;
import dev.weir.stage.job.draft.PagePart;
import dev.weir.stage.job.draft.Placement;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.job.outgoing.TaskOutput;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.stage.join.JoinRows;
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

  private final PageTask task;
  private final Job job;
  private final RecordLimits limits;
  private final TaskOutput out;
  private final int status;
  private final String fetchedAt;
  private final @Nullable WatchedPage watched;
  private final PageItems items;
  private @Nullable FilledFields fields;
  private long ids;
  private boolean foundAny;
  private boolean filled;
  private boolean cutShort;
  private boolean missed;
  private boolean answered;
  private @Nullable Draft unfinished;
  private @Nullable ObjectNode retry;
  private @Nullable StepTask stepRun;
  private Found.@Nullable Doubt doubt;

  /** For a page that arrived with this status, and left the job with these cookies. */
  public PageOutput(
      PageTask task, RecordLimits limits, Cookies cookies, int status, String fetchedAt) {
    this.task = task;
    this.job = task.job();
    this.limits = limits;
    this.out = new TaskOutput(task, cookies, limits);
    this.status = status;
    this.fetchedAt = fetchedAt;
    watched = job.watch() == null ? null : new WatchedPage(task);
    items = new PageItems(task);
    StreamCheckpoint checkpoint = task.checkpoint();
    ids = checkpoint == null ? 0 : checkpoint.ids();
    if (task.root() != null && job.shape() != Job.Shape.SINGLE) {
      out.note(new Note.Seen(PageKey.of(job, task.link(), null)));
    }
  }

  /** For a page that gives nothing, or only a failure. */
  public PageOutput(PageTask task, RecordLimits limits) {
    this(task, limits, Cookies.NONE, 0, "");
    if (task.hop() != null) {
      out.note(new Note.Left(PageKey.of(task)));
    }
  }

  /** From now on, notes which fields of the page have a value. */
  FilledFields noteFields(Query query) {
    fields = new FilledFields(query);
    return fields;
  }

  public void accept(Found found) {
    if (fields != null) {
      fields.accept(found);
    }
    if (found instanceof Found.Doubt why) {
      doubt = why;
      return;
    } else if (!items.wants(found)) {
      return;
    }
    foundAny |= !(found instanceof Found.Next);
    if (watched != null) {
      watched.found(found);
    }
    Placement placement = task.placement();
    if (found instanceof Found.Answer answer) {
      if (placement == null) {
        answer(answer, null);
      } else {
        fill(placement, answer);
      }
    } else if (found instanceof Found.Onward onward) {
      onward(onward.link(), plus(onward.problems()));
    } else if (found instanceof Found.Held held) {
      hold(held);
    } else if (found instanceof Found.Next next) {
      load(next.link(), null, task.problems());
    } else if (found instanceof Found.Miss miss) {
      Failure failure = failure(miss.reason(), miss.message(), status, 1);
      failed(failure.with(miss.keep(), failure.event()));
    }
  }

  /** A fault in place of the page, or of the rest of it. */
  public void fail(Reason reason, String message, int httpStatus, int attempts) {
    cutShort = true;
    items.reported(failure(reason, message, httpStatus, attempts)).ifPresent(this::failed);
  }

  /** Ends the page with a fault in its place. */
  public TaskRecords endWith(Reason reason, String message, int httpStatus, int attempts) {
    fail(reason, message, httpStatus, attempts);
    return end();
  }

  /**
   * The message of a failed check needs a subject. Inside a value, that is its path, which is added
   * later.
   */
  private Failure failure(Reason reason, String message, int httpStatus, int attempts) {
    boolean named = reason == Reason.CHECK_FAILED && task.placement() == null;
    return task.failure(
        reason,
        named ? new Problem("", task.named(), reason, message).sentence() : message,
        httpStatus,
        attempts);
  }

  /**
   * Ends a page that a crawl has no use for. That is a failure only if a list had to go on there.
   */
  public TaskRecords skip(String why) {
    Paging paging = task.link().paging();
    if (paging != null && paging.required()) {
      fail(
          Reason.CHECK_FAILED,
          "is cut short: this page of the list %s. If the list may end so, add required: false"
              .formatted(why),
          status,
          1);
    } else if (watched != null) {
      watched.skipped(why);
    }
    return end();
  }

  /** Whether the page has failed as a whole. A few bad items among good ones are not enough. */
  boolean hasFailed() {
    return cutShort
        || items.hasOnlyRefused()
        || (!answered && (unfinished == null ? missed : Drafts.failsCheck(unfinished)));
  }

  long bytes() {
    return out.bytes();
  }

  /** How many ids this page's drafts and holes have used, for a {@link StreamCheckpoint}. */
  long ids() {
    return ids;
  }

  /** Takes what is gathered so far; more will follow. */
  TaskRecords take() {
    return out.take();
  }

  /** Takes the rest, and ends the page. */
  public TaskRecords end() {
    Fault unmet = cutShort ? null : items.unmet();
    if (unmet != null) {
      fail(unmet.reason(), unmet.getMessage(), status, 1);
    } else if (doubt != null && !foundAny && !cutShort) {
      // No result is left to carry the problem.
      fail(doubt.reason(), doubt.message(), status, 1);
    }
    if (watched != null) {
      watched.notes(doubt != null).forEach(out::note);
    }
    Placement placement = task.placement();
    if (placement != null && !filled) {
      Draft nothing =
          placement.continuesList() ? NO_ITEMS : new Draft.Known(NullNode.getInstance());
      fill(placement, new PagePart(task.named(), 0, nothing));
    }
    if (placement != null && placement.continuesList()) {
      out.note(new Note.Advance(placement));
    }
    return stepRun == null ? out.end() : out.handOn(stepRun);
  }

  /** The link travels without its keep, which the draft has. */
  private void hold(Found.Held held) {

    Link link = held.link().on(task.url());
    Fault fault = RecordLimits.oversizedBesideDraft(link);
    if (fault == null) {
      answer(held.keep(), link.with(Json.object()));
    } else {
      refuse(link, null, fault);
    }
  }

  private void answer(Found.Answer answer, @Nullable Link held) {
    Result head =
        new Result(
            job.id(),
            task.named(),
            task.url().shown(),
            status,
            fetchedAt,
            NullNode.getInstance(),
            answer.keep(),
            plus(answer.problems()));
    if (answer.holes().isEmpty()) {
      finished(
          Assembly.complete(
              head, new PagePart(task.named(), 0, answer.value()), (h, p) -> null, false));
      return;
    }
    unfinished = answer.value();
    long draft = newIds(1);
    long firstHole = newIds(answer.holes().size());
    byte[] part = new PagePart(task.named(), firstHole, answer.value()).toBytes();
    if (fits(head, part.length)) {
      out.note(
          new Note.Open(
              draft,
              new Note.Row(head, retry(), items.again()),
              part,
              answer.holes().size(),
              held));
      holes(draft, firstHole, answer, -1);
    }
  }

  private void finished(Result result) {
    boolean join = job.shape() == Job.Shape.JOIN;
    Fault unmet = result.failedCheck();
    answered |= unmet == null;
    if (unmet != null) {
      failed(Failure.of(result, unmet, retry()));
    } else if (!join && job.options().steps().isEmpty()) {
      out.result(result, this::retry);
    } else if (fits(result, 0)) {
      if (job.shape() == Job.Shape.SINGLE) {
        stepRun = new StepTask(job, 0, result, retry());
      } else if (join) {
        out.note(JoinRows.of(job.files(), job.lineage().file(), result));
      } else {
        out.note(new Note.Row(result, retry(), null));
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

  private void fill(Placement placement, Found.Answer answer) {
    // The keep of a page inside a value is dropped with its problems, but a failed check counts.
    Fault unmet = placement.whole() ? null : Problem.failedCheck(answer.problems());
    if (unmet != null) {
      fail(unmet.reason(), "cannot be made: " + unmet.getMessage(), status, 1);
      return;
    }
    unfinished = answer.value();
    long firstHole = newIds(answer.holes().size());
    int own = placement.continuesList() && answer.value() instanceof Draft.Paged p ? p.index() : -1;
    Draft value =
        placement.whole()
            ? Draft.Kept.of(answer.keep(), plus(answer.problems()), answer.value())
            : answer.value();

    int holes = answer.holes().size() - (own < 0 ? 0 : 1);
    filled = true;
    Note.Fill fill =
        Note.Fill.of(
            placement,
            new PagePart(task.named(), firstHole, value).doubted(placement.whole() ? null : doubt),
            holes);
    out.note(fill.size() > limits.draft() ? Note.Fill.tooLarge(placement) : fill);
    holes(placement.draft(), firstHole, answer, own);
    if (own >= 0) {
      push(placement, answer.holes().get(own));
    }
  }

  private void fill(Placement placement, PagePart part) {
    filled = true;
    out.note(Note.Fill.of(placement, part, 0));
  }

  /** Asks for the pages of each hole, apart from the one that continues this page's own list. */
  private void holes(long draft, long firstHole, Found.Answer answer, int own) {
    Placement outer = task.placement();
    List<Integer> whole =
        outer == null || outer.whole() ? wholeHoles(answer.value()).toList() : List.of();
    for (int i = 0; i < answer.holes().size(); i++) {
      List<Link> links = answer.holes().get(i);
      Placement placement = new Placement(draft, firstHole + i, 0, whole.contains(i));
      if (links.size() == 1 && links.get(0).paging() == null) {
        load(links.get(0), placement, List.of());
      } else if (i != own) {
        Paging paging = links.isEmpty() ? null : links.get(0).paging();
        if (paging != null && paging.kind() != Paging.Kind.FORM) {
          Link first = task.link().with(paging);
          out.note(new Note.Seen(PageKey.of(job, first, placement)));
          out.note(new Note.Seen(PageKey.of(job, first, placement, task.url(), task.request())));
        }
        push(placement, links);
        out.note(new Note.Advance(placement));
      }
    }
  }

  /** The holes whose value may become the draft's own. */
  private static Stream<Integer> wholeHoles(Draft draft) {
    if (draft instanceof Draft.FirstOf first) {
      return first.choices().stream().flatMap(PageOutput::wholeHoles);
    }
    if (draft instanceof Draft.Required required) {
      return wholeHoles(required.value());
    }
    if (draft instanceof Draft.Kept kept) {
      return wholeHoles(kept.value());
    }
    return draft instanceof Draft.Hole hole ? Stream.of(hole.index()) : Stream.empty();
  }

  private void push(Placement list, List<Link> links) {
    for (int i = 0; i < links.size(); i++) {
      // The first link is to be tried first, whether they form a queue or a stack.
      Link link = links.get(links.get(0).goesByLevel() ? i : links.size() - 1 - i).on(task.url());
      if (limits.oversized(link, List.of()) == null) {
        out.note(new Note.Push(list, link));
      } else {
        out.note(Note.Fill.tooLarge(list));
      }
    }
  }

  /**
   * A page whose value is another page's value hands its placement, if it has one, to that page.
   */
  private void onward(Link link, List<Problem> problems) {
    filled = true;
    load(link, task.placement(), problems);
  }

  private void load(Link found, @Nullable Placement placement, List<Problem> problems) {
    Link link = found.on(task.url());
    Fault fault = limits.oversized(link, problems);
    if (fault == null) {
      out.note(new Note.Load(link, placement, problems));
    } else {
      refuse(link, placement, fault);
    }
  }

  private void refuse(Link link, @Nullable Placement placement, Fault fault) {
    String url = UserObject.shorten(link.url().shown());
    if (placement != null) {
      out.note(
          Note.Fill.of(placement, PagePart.broken(url, fault.reason(), fault.getMessage()), 0));
    } else {
      failed(
          new Failure(job.id(), url, fault.reason(), 0, fault.getMessage(), 0, link.keep(), null));
    }
  }

  private void failed(Failure failure) {
    missed = true;
    if (watched != null) {
      watched.failed(failure);
    }
    Placement placement = task.placement();
    Paging paging = task.link().paging();
    if (paging != null && paging.endsAt(failure.status())) {
      return;
    }
    if (placement != null) {
      fill(placement, PagePart.broken(task.named(), failure.reason(), failure.message()));
    } else if (job.shape() == Job.Shape.JOIN) {
      out.note(new Note.Failed(failure.with(Json.object(), null)));
    } else {
      out.failure(failure);
    }
  }

  private List<Problem> plus(List<Problem> more) {
    if (more.isEmpty() && doubt == null) {
      return task.problems();
    }
    List<Problem> all = new ArrayList<>(task.problems());
    all.addAll(more);
    if (doubt != null) {
      all.add(new Problem("", task.named(), doubt.reason(), doubt.message()));
    }
    return all;
  }

  private long newIds(int count) {
    ids += count;
    return (task.number() << 32) + ids - count;
  }

  private ObjectNode retry() {
    if (retry == null) {
      retry = task.retry();
    }
    return retry;
  }
}
