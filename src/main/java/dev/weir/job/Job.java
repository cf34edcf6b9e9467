package dev.weir.job;

import dev.weir.event.Request;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An admitted event, as all its pages carry it. Its place on the input topic identifies it; two
 * events with one {@code id} are two jobs.
 *
 * @param timestamp of the event's record
 * @param headers of the event's record, copied to all its outputs
 * @param files the event's own page and the files that it joins, in that order
 * @param lineage which of those this page descends from
 */
public record Job(
    int partition,
    long offset,
    long timestamp,
    String id,
    List<Header> headers,
    Shape shape,
    int maxPages,
    List<String> steps,
    List<JoinFile> files,
    Lineage lineage) {

  /** What a job gives, and so which stage closes it. Stored by name. */
  public enum Shape {
    /** One answer from one page. It never reaches the crawl stage. */
    SINGLE,
    /** One answer from several pages. */
    NESTED,
    /** Any number of answers, and a {@code done}. */
    EACH,
    /** As {@link #EACH}, once all files are read. */
    JOIN
  }

  /** A Kafka record header. */
  public record Header(String key, byte @Nullable [] value) {}

  /** A file of a join: the name of its list, and the field to match on. */
  public record JoinFile(String name, String key) {}

  /**
   * What a page inherits from the URL that the event named.
   *
   * @param file its index in {@link Job#files}; 0 without a join
   * @param origin the only origin that gets {@code request}'s headers
   * @param ownOrigin whether that is the origin of the event's own URL, which gets {@code --header}
   * @param request the headers and the timeout
   */
  public record Lineage(int file, String origin, String host, boolean ownOrigin, Request request) {}

  /** The key on the crawl topic and the prefix of all that the crawl stage stores. */
  public byte[] key() {
    return ByteBuffer.allocate(12).putInt(partition).putLong(offset).array();
  }

  /** How many pages the event itself names. They are the tasks with the first numbers. */
  public int roots() {
    return Math.max(1, files.size());
  }

  public WireOut write(WireOut out) {
    out.number(partition)
        .number(offset)
        .number(timestamp)
        .text(id)
        .list(headers, (o, h) -> o.text(h.key()).optional(h.value(), WireOut::bytes))
        .text(shape.name())
        .number(maxPages)
        .list(steps, WireOut::text)
        .list(files, (o, file) -> o.text(file.name()).text(file.key()))
        .number(lineage.file())
        .text(lineage.origin())
        .text(lineage.host())
        .flag(lineage.ownOrigin());
    Codec.write(out, lineage.request());
    return out;
  }

  public static Job read(WireIn in) {
    return new Job(
        in.count(),
        in.number(),
        in.number(),
        in.text(),
        in.list(i -> new Header(i.text(), i.optional(WireIn::bytes))),
        Shape.valueOf(in.text()),
        in.count(),
        in.list(WireIn::text),
        in.list(i -> new JoinFile(i.text(), i.text())),
        new Lineage(in.count(), in.text(), in.text(), in.flag(), Codec.request(in)));
  }
}
