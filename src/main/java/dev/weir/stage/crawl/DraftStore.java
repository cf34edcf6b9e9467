package dev.weir.stage.crawl;

import dev.weir.event.Fault;
import dev.weir.event.answer.Problem;
import dev.weir.event.answer.Result;
import dev.weir.fetch.http.Cookies;
import dev.weir.recipe.value.Link;
import dev.weir.stage.CrawlContext;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Note;
import dev.weir.stage.job.draft.PagePart;
import dev.weir.stage.job.draft.Placement;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.JobKeys.Kind;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Table;
import dev.weir.stage.store.Version1;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job's unfinished results, called drafts. A draft has a hole for each page that it still waits
 * for. Each page's part has a key of its own, so that a page costs the same however large its
 * result grows.
 */
final class DraftStore {
  /**
   * Takes a finished result, and the number of further pages that it has loaded. With a fault, the
   * row only names the result that failed.
   */
  interface Receiver {
    void accept(Note.Row row, long order, long pages, @Nullable Fault fault);
  }

  /** Takes a link that was held back until other pages had filled in its {@code keep}. */
  interface Sender {
    void accept(Link link, List<Problem> problems, Cookies cookies);
  }

  /**
   * The first page's share of a result.
   *
   * @param order its place in its file, for a join
   * @param held see {@link Note.Open}; the cookies are for that link
   */
  private record Head(
      long order, Note.Row row, byte[] part, @Nullable Link held, @Nullable Cookies cookies) {}

  /** A result's open holes, about how large it has grown, and the pages that it has asked for. */
  private record Count(long holes, long bytes, long pages) {}

  private static final StoredFormat<Head> HEAD =
      new StoredFormat<>(Head.class, Version1::draftHead);
  private static final StoredFormat<Count> COUNT =
      new StoredFormat<>(Count.class, Version1::draftCount);

  private final Table table;
  private final JobKeys jobKeys;
  private final RecordLimits limits;
  private final Receiver receiver;
  private final Sender sender;
  private final boolean watched;

  DraftStore(CrawlContext context, Job job, Receiver receiver, Sender sender) {
    table = context.table();
    jobKeys = new JobKeys(job.key());
    watched = job.watch() != null;
    limits = context.limits();
    this.receiver = receiver;
    this.sender = sender;
  }

  void open(Note.Open open, long order, Cookies cookies) {
    Head head =
        new Head(
            order, open.head(), open.part(), open.held(), open.held() == null ? null : cookies);
    table.put(jobKeys.key(Kind.PART, open.draft(), 0), HEAD.write(head));
    count(open.draft(), new Count(open.holes(), open.part().length, 0));
  }

  /** False once the result has been sent, or has failed because it grew too large. */
  boolean isOpen(Placement placement) {
    return table.get(jobKeys.key(Kind.DRAFT, placement.draft())) != null;
  }

  /** Stores a page's part. A list's hole stays open until {@link #endList}. */
  void fill(Note.Fill fill) {
    Placement placement = fill.placement();
    byte[] part = fill.part();
    if (part == null) {
      change(placement, 0, limits.draft() + 1L, 0);
    } else if (isOpen(placement)) {
      table.put(jobKeys.key(Kind.PART, placement.hole(), placement.page()), part);
      change(placement, fill.holes() - (placement.continuesList() ? 0 : 1), fill.size(), 0);
    }
  }

  void endList(Placement list) {
    change(list, -1, 0, 0);
  }

  void countPage(Placement placement) {
    change(placement, 0, 0, 1);
  }

  private void change(Placement placement, long holes, long bytes, long pages) {
    Count before = table.get(jobKeys.key(Kind.DRAFT, placement.draft()), COUNT);
    if (before != null) {
      count(
          placement.draft(),
          new Count(before.holes() + holes, before.bytes() + bytes, before.pages() + pages));
    }
  }

  private void count(long draft, Count count) {
    byte[] key = jobKeys.key(Kind.DRAFT, draft);
    boolean tooLarge = count.bytes() > limits.draft();
    if (count.holes() > 0 && !tooLarge) {
      table.put(key, COUNT.write(count));
      return;
    }
    table.delete(key);
    Head head = HEAD.read(table.take(jobKeys.key(Kind.PART, draft, 0)));
    if (tooLarge) {
      receiver.accept(head.row(), head.order(), count.pages(), limits.tooLarge(count.bytes()));
      return;
    }
    Result whole =
        Assembly.complete(head.row().result(), PagePart.of(head.part()), this::takePart, watched);
    Fault unmet = whole.failedCheck();
    if (unmet == null && head.held() != null) {
      sender.accept(
          head.held().with(whole.keep()), whole.problems(), Objects.requireNonNull(head.cookies()));
    } else {
      receiver.accept(
          new Note.Row(whole, head.row().retry(), head.row().again()),
          head.order(),
          count.pages(),
          unmet);
    }
  }

  private @Nullable PagePart takePart(long hole, int page) {
    byte[] key = jobKeys.key(Kind.PART, hole, page);
    return table.get(key) == null ? null : PagePart.of(table.take(key));
  }
}
