package dev.weir.job;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Failure;
import dev.weir.event.Problem;
import dev.weir.event.Result;
import dev.weir.extract.Link;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing that a task tells the crawl stage. A task's notes arrive in the order written. */
public sealed interface Note {
  void write(WireOut out);

  static Note read(WireIn in) {
    int tag = in.count();
    return switch (tag) {
      case 1 -> new Begin(Failure.of(in.json()));
      case 2 -> new Seen(in.bytes());
      case 3 -> new Load(Codec.link(in), in.optional(Slot::read), Codec.problems(in));
      case 4 ->
          new Open(in.number(), Row.read(in), in.bytes(), in.count(), in.optional(Codec::link));
      case 5 -> new Fill(Slot.read(in), in.optional(WireIn::bytes), in.count());
      case 6 -> new Push(Slot.read(in), Codec.link(in));
      case 7 -> new Advance(Slot.read(in));
      case 8 -> Row.read(in);
      case 9 -> new Failed(Failure.of(in.json()));
      case 10 -> new Moved((Visit) Order.of(in.bytes()));
      case 11 -> new Sent(in.number(), in.number());
      case 12 -> new End(in.flag());
      case 13 -> new Left(in.bytes());
      default -> throw new IllegalStateException("unknown kind of note: " + tag);
    };
  }

  /** From the event's own page: the failure to send if the job is cancelled. */
  record Begin(Failure cancelled) implements Note {
    @Override
    public void write(WireOut out) {
      out.number(1).json(cancelled.toJson());
    }
  }

  /** A page that must not be loaded again. */
  record Seen(byte[] page) implements Note {
    @Override
    public void write(WireOut out) {
      out.number(2).bytes(page);
    }
  }

  /** A link to load: for a slot, or with none for results of its own. */
  record Load(Link link, @Nullable Slot slot, List<Problem> problems) implements Note {
    @Override
    public void write(WireOut out) {
      Codec.write(out.number(3), link);
      Codec.write(out.optional(slot, Slot::write), problems);
    }
  }

  /**
   * A result whose value is the encoded {@link Part}, which has holes.
   *
   * @param held if set, the result only serves to give this link its keep
   */
  record Open(long draft, Row head, byte[] part, int holes, @Nullable Link held) implements Note {
    @Override
    public void write(WireOut out) {
      head.writeFields(out.number(4).number(draft))
          .bytes(part)
          .number(holes)
          .optional(held, Codec::write);
    }
  }

  /** The encoded {@link Part} for a slot, with new holes; null if no result could hold it. */
  record Fill(Slot slot, byte @Nullable [] part, int holes) implements Note {
    @Override
    public void write(WireOut out) {
      Slot.write(out.number(5), slot);
      out.optional(part, WireOut::bytes).number(holes);
    }
  }

  /** A candidate for a list's next page. The last one pushed is tried first. */
  record Push(Slot list, Link link) implements Note {
    @Override
    public void write(WireOut out) {
      Slot.write(out.number(6), list);
      Codec.write(out, link);
    }
  }

  /** This page of a list is done with, so the next may load. */
  record Advance(Slot list) implements Note {
    @Override
    public void write(WireOut out) {
      Slot.write(out.number(7), list);
    }
  }

  /**
   * A finished result that still has to be joined or pass its steps.
   *
   * @param retry the event that would make it again
   */
  record Row(Result result, @Nullable ObjectNode retry) implements Note {
    @Override
    public void write(WireOut out) {
      writeFields(out.number(8));
    }

    /** The rows of one file differ in their values alone, so the rest is written once. */
    public WireOut writeFields(WireOut out) {
      out.recurring(result.id())
          .recurring(result.url())
          .recurring(result.finalUrl())
          .number(result.status())
          .recurring(result.fetchedAt())
          .json(result.value())
          .object(result.keep());
      Codec.write(out, result.problems());
      return out.optional(retry, WireOut::object);
    }

    public static Row read(WireIn in) {
      return new Row(
          new Result(
              in.recurring(),
              in.recurring(),
              in.recurring(),
              in.count(),
              in.recurring(),
              in.json(),
              in.object(),
              Codec.problems(in)),
          in.optional(WireIn::object));
    }
  }

  /** A file of a join failed, and with it the job. */
  record Failed(Failure failure) implements Note {
    @Override
    public void write(WireOut out) {
      out.number(9).json(failure.toJson());
    }
  }

  /** The task was redirected, and goes on only if no other task gets a page at the target. */
  record Moved(Visit visit) implements Note {
    @Override
    public void write(WireOut out) {
      out.number(10).bytes(visit.toBytes());
    }
  }

  /** The task got no page at this URL, so another that is redirected there may try it. */
  record Left(byte[] page) implements Note {
    @Override
    public void write(WireOut out) {
      out.number(13).bytes(page);
    }
  }

  /** How many records the task has sent straight to the output topics since its last such note. */
  record Sent(long results, long failures) implements Note {
    @Override
    public void write(WireOut out) {
      out.number(11).number(results).number(failures);
    }
  }

  /** The task's last note. */
  record End(boolean cancelled) implements Note {
    @Override
    public void write(WireOut out) {
      out.number(12).flag(cancelled);
    }
  }
}
