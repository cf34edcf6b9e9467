package dev.weir.job;

import dev.weir.event.Reason;
import dev.weir.extract.Draft;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * What one page adds to a result of many pages.
 *
 * @param url the page, for its problems
 * @param firstHole the job-wide id of the draft's hole 0
 */
public record Part(String url, long firstHole, Draft draft) {
  /** A page that gave no value. */
  public static Part broken(String url, Reason reason, String message) {
    return new Part(url, 0, new Draft.Broken(reason, message));
  }

  public byte[] toBytes() {
    WireOut out = new WireOut().text(url).number(firstHole);
    write(out, draft);
    return out.toBytes();
  }

  public static Part of(byte[] bytes) {
    WireIn in = new WireIn(bytes);
    return new Part(in.text(), in.number(), read(in));
  }

  private static void write(WireOut out, Draft draft) {
    if (draft instanceof Draft.Known known) {
      out.number(1).json(known.value());
    } else if (draft instanceof Draft.Broken broken) {
      out.number(2).recurring(broken.reason().json()).recurring(broken.message());
    } else if (draft instanceof Draft.Fields fields) {
      write(out.number(3), fields.fields());
    } else if (draft instanceof Draft.Items items) {
      out.number(4).list(items.items(), Part::write);
    } else if (draft instanceof Draft.FirstOf first) {
      out.number(5).list(first.choices(), Part::write);
    } else if (draft instanceof Draft.Hole hole) {
      out.number(6).number(hole.index());
    } else if (draft instanceof Draft.Paged paged) {
      out.number(7).list(paged.items(), Part::write).number(paged.index());
    } else if (draft instanceof Draft.Kept kept) {
      write(out.number(8), kept.keep());
      Codec.write(out, kept.problems());
      write(out, kept.value());
    }
  }

  private static void write(WireOut out, Map<String, Draft> fields) {
    out.list(fields.entrySet(), (o, e) -> write(o.recurring(e.getKey()), e.getValue()));
  }

  private static Map<String, Draft> readFields(WireIn in) {
    Map<String, Draft> fields = new LinkedHashMap<>();
    for (int left = in.count(); left > 0; left--) {
      fields.put(in.recurring(), read(in));
    }
    return fields;
  }

  private static Draft read(WireIn in) {
    int tag = in.count();
    return switch (tag) {
      case 1 -> new Draft.Known(in.json());
      case 2 -> new Draft.Broken(Reason.of(in.recurring()), in.recurring());
      case 3 -> new Draft.Fields(readFields(in));
      case 4 -> new Draft.Items(in.list(Part::read));
      case 5 -> new Draft.FirstOf(in.list(Part::read));
      case 6 -> new Draft.Hole(in.count());
      case 7 -> new Draft.Paged(in.list(Part::read), in.count());
      case 8 -> new Draft.Kept(readFields(in), Codec.problems(in), read(in));
      default -> throw new IllegalStateException("unknown kind of draft: " + tag);
    };
  }
}
