package dev.weir.stage.admit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.event.Fault;
import dev.weir.stage.job.Job;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The Kafka headers with which Weir's own clients mark the events that they send. */
public final class ClientHeaders {
  /**
   * Lets a client pick out the answers that it waits for, since they get all their event's headers.
   * Only the service knows whether a recipe has {@code each}, so it adds {@link #MANY} if so.
   */
  public static final String REPLY = "weir-reply";

  /** Ends a {@link #REPLY} whose event is not done until its {@code done} record. */
  public static final String MANY = "+";

  /** Ends a {@link #REPLY} whose client can take only one answer. */
  public static final String ONE = "!";

  /**
   * On the first event of a request that must not be repeated; see {@link BatchRecord#requests}.
   */
  public static final String REQUEST = "weir-request";

  /** The most bytes that these headers add to a record. */
  static final int ROOM = 128;

  private static final int LONGEST = 100;

  private ClientHeaders() {}

  /** The value of one of these headers, or null. */
  public static @Nullable String get(List<Job.Header> headers, String name) {
    for (Job.Header header : headers) {
      byte[] value = header.value();
      if (header.key().equals(name) && value != null && value.length <= LONGEST) {
        return new String(value, UTF_8);
      }
    }
    return null;
  }

  /** The headers for the answers of an event. Throws a {@link Fault} if its client wants one. */
  static List<Job.Header> forAnswers(List<Job.Header> headers, boolean many) {
    String reply = get(headers, REPLY);
    if (reply == null && get(headers, REQUEST) == null) {
      return headers;
    } else if (many && reply != null && reply.endsWith(ONE)) {
      throw Fault.invalid("", "the query has each, which gives many results; send it as a job");
    }
    List<Job.Header> kept = new ArrayList<>(headers);
    kept.removeIf(header -> header.key().equals(REQUEST) || header.key().equals(REPLY));
    if (reply != null) {
      kept.add(
          new Job.Header(REPLY, (reply.replace(MANY, "") + (many ? MANY : "")).getBytes(UTF_8)));
    }
    return kept;
  }
}
