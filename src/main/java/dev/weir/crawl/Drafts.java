package dev.weir.crawl;

import dev.weir.event.Fault;
import dev.weir.event.Problem;
import dev.weir.event.Result;
import dev.weir.extract.Link;
import dev.weir.fetch.Cookies;
import dev.weir.job.Codec;
import dev.weir.job.Limits;
import dev.weir.job.Note;
import dev.weir.job.Part;
import dev.weir.job.Shelf;
import dev.weir.job.Shelf.Kind;
import dev.weir.job.Slot;
import dev.weir.job.Table;
import dev.weir.job.WireIn;
import dev.weir.job.WireOut;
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
    WireOut head = open.head().writeFields(new WireOut().number(order)).bytes(open.part());
    head.optional(open.held(), (out, link) -> Codec.write(out.bytes(cookies.toBytes()), link));
    table.put(shelf.key(Kind.PART, open.draft(), 0), head.toBytes());
    count(open.draft(), open.holes(), open.part().length);
  }

  /** False once the result has gone out, which one that grows too large does early. */
  boolean isOpen(Slot slot) {
    return table.get(shelf.key(Kind.DRAFT, slot.draft())) != null;
  }

  /** Stores a page's part. A list's hole stays open until {@link #endList}. */
  void fill(Slot slot, byte @Nullable [] part, int newHoles) {
    if (part == null) {
      change(slot, 0, limits.draft() + 1L);
    } else if (isOpen(slot)) {
      table.put(shelf.key(Kind.PART, slot.hole(), slot.page()), part);
      // A part's URL is not part of the result.
      int size = part.length - new WireIn(part).bytes().length - 8;
      change(slot, newHoles - (slot.continuesList() ? 0 : 1), Math.max(0, size));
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
    WireOut out = new WireOut();
    Codec.write(out, link);
    table.put(shelf.key(Kind.PUSHED, list.hole(), depth), out.toBytes());
    setDepth(list, depth + 1);
  }

  @Nullable Link pop(Slot list) {
    long depth = depth(list);
    if (depth == 0) {
      return null;
    }
    setDepth(list, depth - 1);
    return Codec.link(new WireIn(take(shelf.key(Kind.PUSHED, list.hole(), depth - 1))));
  }

  private long depth(Slot list) {
    byte[] stored = table.get(shelf.key(Kind.LIST, list.hole()));
    return stored == null ? 0 : new WireIn(stored).number();
  }

  private void setDepth(Slot list, long depth) {
    table.put(shelf.key(Kind.LIST, list.hole()), new WireOut().number(depth).toBytes());
  }

  private void change(Slot slot, long holes, long bytes) {
    byte[] stored = table.get(shelf.key(Kind.DRAFT, slot.draft()));
    if (stored != null) {
      WireIn in = new WireIn(stored);
      count(slot.draft(), in.number() + holes, in.number() + bytes);
    }
  }

  private void count(long draft, long holes, long bytes) {
    byte[] key = shelf.key(Kind.DRAFT, draft);
    boolean tooLarge = bytes > limits.draft();
    if (holes > 0 && !tooLarge) {
      table.put(key, new WireOut().number(holes).number(bytes).toBytes());
      return;
    }
    table.delete(key);
    WireIn in = new WireIn(take(shelf.key(Kind.PART, draft, 0)));
    long order = in.number();
    Note.Row head = Note.Row.read(in);
    if (tooLarge) {
      receiver.accept(head, order, limits.tooLarge(bytes));
    } else {
      Result whole = Assembly.complete(head.result(), Part.of(in.bytes()), this::takePart);
      if (in.flag()) {
        Cookies cookies = Cookies.of(in.bytes());
        sender.accept(Codec.link(in).with(whole.keep()), whole.problems(), cookies);
      } else {
        receiver.accept(new Note.Row(whole, head.retry()), order, null);
      }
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
