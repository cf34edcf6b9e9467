package dev.weir.crawl;

import dev.weir.event.Fault;
import dev.weir.event.Problem;
import dev.weir.event.Result;
import dev.weir.extract.Link;
import dev.weir.fetch.Cookies;
import dev.weir.job.Limits;
import dev.weir.job.Note;
import dev.weir.job.Part;
import dev.weir.job.Shelf;
import dev.weir.job.Shelf.Kind;
import dev.weir.job.Slot;
import dev.weir.store.Counter;
import dev.weir.store.StoredFormat;
import dev.weir.store.Table;
import dev.weir.store.Version1;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A job's unfinished results. Each part has a key of its own, so that a page costs the same however
 * large its result grows.
 */
final class Drafts {
  /** Takes a result that is whole, or its head and the fault that ended it. */
  interface Receiver {
    void accept(Note.Row row, long order, @Nullable Fault fault);
  }

  /** Takes a held link whose keep is whole. */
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

  /** A result's open holes, and about how large it has grown. */
  private record Count(long holes, long bytes) {}

  private static final StoredFormat<Head> HEAD =
      new StoredFormat<>(Head.class, Version1::draftHead);
  private static final StoredFormat<Count> COUNT =
      new StoredFormat<>(Count.class, Version1::draftCount);
  static final StoredFormat<Link> LINK = new StoredFormat<>(Link.class, Version1::link);

  private final Table table;
  private final Shelf shelf;
  private final Limits limits;
  private final Receiver receiver;
  private final Sender sender;

  Drafts(Table table, Shelf shelf, Limits limits, Receiver receiver, Sender sender) {
    this.table = table;
    this.shelf = shelf;
    this.limits = limits;
    this.receiver = receiver;
    this.sender = sender;
  }

  void open(Note.Open open, long order, Cookies cookies) {
    Head head =
        new Head(
            order, open.head(), open.part(), open.held(), open.held() == null ? null : cookies);
    table.put(shelf.key(Kind.PART, open.draft(), 0), HEAD.write(head));
    count(open.draft(), open.holes(), open.part().length);
  }

  /** False once the result has gone out, which one that grows too large does early. */
  boolean isOpen(Slot slot) {
    return table.get(shelf.key(Kind.DRAFT, slot.draft())) != null;
  }

  /** Stores a page's part. A list's hole stays open until {@link #endList}. */
  void fill(Note.Fill fill) {
    Slot slot = fill.slot();
    byte[] part = fill.part();
    if (part == null) {
      change(slot, 0, limits.draft() + 1L);
    } else if (isOpen(slot)) {
      table.put(shelf.key(Kind.PART, slot.hole(), slot.page()), part);
      change(slot, fill.holes() - (slot.continuesList() ? 0 : 1), fill.size());
    }
  }

  void endList(Slot list) {
    change(list, -1, 0);
  }

  /**
   * Candidates for a list's next page form a stack. Depth first is what puts the pages of a pager
   * such as "2 3 … 10" in their natural order.
   */
  void push(Slot list, Link link) {
    long depth = depth(list);

    table.put(shelf.key(Kind.PUSHED, list.hole(), depth), LINK.write(link));
    setDepth(list, depth + 1);
  }

  @Nullable Link pop(Slot list) {
    long depth = depth(list);
    if (depth == 0) {
      return null;
    }
    setDepth(list, depth - 1);
    return LINK.read(take(shelf.key(Kind.PUSHED, list.hole(), depth - 1)));
  }

  private long depth(Slot list) {
    return Counter.read(table.get(shelf.key(Kind.LIST, list.hole())));
  }

  private void setDepth(Slot list, long depth) {
    table.put(shelf.key(Kind.LIST, list.hole()), Counter.write(depth));
  }

  private void change(Slot slot, long holes, long bytes) {
    byte[] stored = table.get(shelf.key(Kind.DRAFT, slot.draft()));
    if (stored != null) {
      Count before = COUNT.read(stored);
      count(slot.draft(), before.holes() + holes, before.bytes() + bytes);
    }
  }

  private void count(long draft, long holes, long bytes) {
    byte[] key = shelf.key(Kind.DRAFT, draft);
    boolean tooLarge = bytes > limits.draft();
    if (holes > 0 && !tooLarge) {
      table.put(key, COUNT.write(new Count(holes, bytes)));
      return;
    }
    table.delete(key);
    Head head = HEAD.read(take(shelf.key(Kind.PART, draft, 0)));
    if (tooLarge) {
      receiver.accept(head.row(), head.order(), limits.tooLarge(bytes));
      return;
    }
    Result whole = Assembly.complete(head.row().result(), Part.of(head.part()), this::takePart);
    if (head.held() != null) {
      sender.accept(
          head.held().with(whole.keep()), whole.problems(), Objects.requireNonNull(head.cookies()));
    } else {
      receiver.accept(new Note.Row(whole, head.row().retry()), head.order(), null);
    }
  }

  private @Nullable Part takePart(long hole, int page) {
    byte[] key = shelf.key(Kind.PART, hole, page);
    return table.get(key) == null ? null : Part.of(take(key));
  }

  private byte[] take(byte[] key) {
    byte[] value = Objects.requireNonNull(table.get(key));
    table.delete(key);
    return value;
  }
}
