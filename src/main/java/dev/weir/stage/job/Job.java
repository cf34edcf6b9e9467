package dev.weir.stage.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.JobOptions;
import dev.weir.event.Json;
import dev.weir.event.Request;
import dev.weir.event.answer.Failure;
import dev.weir.recipe.row.RowTopic;
import dev.weir.stage.store.StoredFormat;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An admitted event, as all its pages carry it. Its place on the input topic identifies it. All
 * events with one {@code id}, which the manual calls a job, are a <i>batch</i> in the source.
 *
 * @param position its offset, plus the offsets that the partition had used before the topic was
 *     last deleted and created again, so that no two jobs of a partition ever share one
 * @param timestamp of the event's record
 * @param headers of the event's record, copied to all its outputs
 * @param files the event's own page and the files that it joins, in that order
 * @param lineage which of those this page descends from
 * @param recipe the name of the event's recipe, if it has one
 * @param recipeVersion that of the recipe when the event was admitted
 * @param rows set if the results also go to the recipe's own topic
 * @param canonicalUrls its pages are told apart by their {@link CanonicalUrl} URLs. False for a job
 *     that an earlier release began, whose stored keys rest on whole URLs
 * @param keepsProxy it may log in with a form of its own, so all its pages use one proxy of a pool
 * @param watch for a round of a watch, the key of its records on the crawl topic, which brings them
 *     to the partition that has the watch's memory
 * @param batch the name of the record that counts its work, if there is one
 * @param retried the lag has already counted it as answered
 * @param retriedAt when a retry sent its page again, or 0. The cache must confirm what is older
 */
public record Job(
    int partition,
    long position,
    long timestamp,
    String id,
    List<Header> headers,
    Shape shape,
    JobOptions options,
    List<JoinFile> files,
    Lineage lineage,
    @Nullable String recipe,
    @Nullable String recipeVersion,
    @Nullable RowTopic rows,
    boolean canonicalUrls,
    boolean keepsProxy,
    @Nullable String watch,
    @Nullable String batch,
    boolean retried,
    long retriedAt) {

  /**
   * Asks for the page's own bytes in place of the query's value, as the recipe editor does. For a
   * picture or a style sheet, its value is the domain of the page that names the file.
   */
  public static final String COPY_HEADER = "weir-copy";

  static final StoredFormat<Job> FORMAT = new StoredFormat<>(Job.class);

  /** What a job gives, and so which stage closes it. Stored by name. */
  public enum Shape {
    /** One answer from one page. It never reaches the crawl stage. */
    SINGLE,
    /** One answer from several pages, or from one page that is watched. */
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
   * @param request the headers and the timeout, and the method that the first page was asked with
   */
  public record Lineage(int file, String origin, String host, boolean ownOrigin, Request request) {}

  /** The value of {@link #COPY_HEADER} among these headers, or null. */
  public static @Nullable String copyHeader(List<Header> headers) {
    for (Header header : headers) {
      if (header.key().equals(COPY_HEADER)) {
        return header.value() == null ? "" : new String(header.value(), UTF_8);
      }
    }
    return null;
  }

  /** Stands in for a control record that the lag counts until its work is done. */
  public static Job ofControl(int partition) {
    JobOptions none = new JobOptions(Json.object());
    Lineage nowhere = new Lineage(0, "", "", false, Request.GET);
    return new Job(
        partition,
        0,
        0,
        "",
        List.of(),
        Shape.SINGLE,
        none,
        List.of(),
        nowhere,
        null,
        null,
        null,
        true,
        false,
        null,
        null,
        false,
        0);
  }

  public Job asRetried() {
    return with(true, retriedAt);
  }

  public Job retriedAt(long millis) {
    return with(retried, millis);
  }

  private Job with(boolean isRetried, long millis) {
    return new Job(
        partition,
        position,
        timestamp,
        id,
        headers,
        shape,
        options,
        files,
        lineage,
        recipe,
        recipeVersion,
        rows,
        canonicalUrls,
        keepsProxy,
        watch,
        batch,
        isRetried,
        millis);
  }

  /** The prefix of all that the crawl stage stores, and without a watch the key on its topic. */
  public byte[] key() {
    return ByteBuffer.allocate(12).putInt(partition).putLong(position).array();
  }

  /** Positions order the events of one partition; across partitions only timestamps can. */
  public boolean precedes(Job other) {
    return partition == other.partition ? position < other.position : timestamp < other.timestamp;
  }

  /** How many pages the event itself names. They are the tasks with the first numbers. */
  public int roots() {
    return Math.max(1, files.size());
  }

  /** Adds the recipe to one of the job's answers, if it has one. */
  public ObjectNode label(ObjectNode answer) {
    return recipe == null ? answer : label(answer, recipe, recipeVersion);
  }

  /** Adds a recipe to an answer. Its version is null if none was in use. */
  public static ObjectNode label(ObjectNode answer, String recipe, @Nullable String version) {
    answer.put("recipe", recipe);
    return version == null ? answer : answer.put("recipeVersion", version);
  }

  /** The failure of the job as a whole, where no page of it can be named. */
  public Failure failure(Fault fault) {
    return Failure.withoutPage(id, fault.reason(), fault.getMessage());
  }
}
