package dev.weir.stage.job.outgoing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Flag;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Request;
import dev.weir.event.Units;
import dev.weir.event.UserObject;
import dev.weir.event.answer.Done;
import dev.weir.event.answer.Failure;
import dev.weir.event.answer.Problem;
import dev.weir.event.answer.Result;
import dev.weir.event.answer.ResultIds;
import dev.weir.recipe.row.RowTopic;
import dev.weir.recipe.row.RowWriter;
import dev.weir.recipe.value.Link;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.outgoing.OutgoingRecord.Share;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Version1;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The sizes that the topics take, and the only way to make a record for an output topic. A record
 * that is too large would stop the Kafka client for good, so none may get that far.
 *
 * @param result the {@code max.message.bytes} of the results topic
 * @param closing the smaller of that of the failures topic and the done topic
 */
public record RecordLimits(int result, int closing) {
  /** An event, with its key and headers. */
  public static final int EVENT = 256 * 1024;

  /** A link's URL, request and keep. */
  public static final int LINK = 512 * 1024;

  /** The least that an output topic must take, so that a bare failure always fits. */
  public static final int SMALLEST = 8 * 1024;

  /** How the crawl stage stores a link, and so how it is measured. */
  public static final StoredFormat<Link> STORED_LINK =
      new StoredFormat<>(Link.class, Version1::link);

  /** The limit for an unfinished result. It is higher, as its encoding is not the final one. */
  public int draft() {
    return 2 * result;
  }

  /** What the internal topics must take: a draft, with its job, link and cookies around it. */
  public int internal() {
    return draft() + 2 * 1024 * 1024;
  }

  /**
   * The result and its row, if it has one; or else the failure that takes their place. The rows of
   * a watch are only checked here, and sent once the round has compared them.
   */
  public List<OutgoingRecord> result(Job job, Result value, Supplier<@Nullable ObjectNode> retry) {
    try {
      if (Json.isDeeperThan(Json.MAX_DEPTH, value.value())) {
        throw new Fault(
            Reason.TOO_LARGE,
            "the value nests deeper than the limit of %s levels; select a part of it"
                .formatted(Json.MAX_DEPTH));
      }
      ObjectNode json = job.label(value.toJson());
      byte[] id = job.id().getBytes(UTF_8);
      MissingFields gaps = MissingFields.of(job, value.value());
      OutgoingRecord out =
          fitting(
              new OutgoingRecord(
                  Channel.RESULTS,
                  id,
                  Json.bytes(json),
                  job.headers(),
                  null,
                  null,
                  gaps,
                  Share.of(job, !value.problems().isEmpty())));
      OutgoingRecord row = job.rows() == null ? null : row(job, json);
      return row == null || job.watch() != null ? List.of(out) : List.of(out, row);
    } catch (Fault fault) {
      return List.of(failure(job, Failure.of(value, fault, retry.get())));
    }
  }

  /**
   * The row of a result, for a job that has a topic for rows.
   *
   * @throws Fault if it lacks its key, or is too large
   */
  public OutgoingRecord row(Job job, JsonNode result) {
    RowTopic topic = Objects.requireNonNull(job.rows());
    RowWriter.Keyed row = RowWriter.of(topic).write(result);
    return fitting(OutgoingRecord.row(topic.name(), row.key(), row.value(), job.headers()));
  }

  /** A row that an earlier job has made. It goes without this job's headers if those do not fit. */
  public OutgoingRecord storedRow(String topic, String key, byte[] row, List<Job.Header> headers) {
    OutgoingRecord out = OutgoingRecord.row(topic, key, row, headers);
    return fits(out, result) ? out : OutgoingRecord.row(topic, key, row, List.of());
  }

  private OutgoingRecord fitting(OutgoingRecord out) {
    if (!fits(out, result)) {
      throw tooLarge(out.value().length);
    }
    return out;
  }

  /** The fault, if the internal topics cannot carry an unsent result with so many bytes more. */
  public @Nullable Fault oversizedDraft(Result value, int more) {
    ObjectNode json = value.toJson();
    if (mostBytes(json) + more <= draft()) {
      return null;
    }
    long size = (long) Json.bytes(json).length + more;
    return size > draft() ? tooLarge(size) : null;
  }

  /** A bound that is far quicker than writing the JSON: no character takes over six bytes. */
  private static long mostBytes(JsonNode json) {
    long size = 8 + 6L * json.asText().length();
    for (Iterator<String> names = json.fieldNames(); names.hasNext(); ) {
      size += 8 + 6L * names.next().length();
    }
    for (JsonNode member : json) {
      size += mostBytes(member);
    }
    return size;
  }

  /**
   * The fault, if the internal topics cannot carry this link. A form may take the room of a result
   * as well, since ASP.NET puts a whole page's state in it.
   */
  public @Nullable Fault oversized(Link link, List<Problem> problems) {
    long size = STORED_LINK.write(link).length;
    if (link.request().submitted() == null) {
      return pastLinkLimit(size, problems);
    } else if (size > LINK + result) {
      return new Fault(
          Reason.TOO_LARGE,
          "the form takes %s, and the limit is %s; %s raises it"
              .formatted(Units.showSize(size), Units.showSize(LINK + result), Flag.MAX_RESULT));
    }
    return pastLinkLimit(STORED_LINK.write(link.with(Request.GET)).length, problems);
  }

  /** For a link that shares its record with a draft, which leaves no extra room for a form. */
  public static @Nullable Fault oversizedBesideDraft(Link link) {
    return pastLinkLimit(STORED_LINK.write(link).length, List.of());
  }

  private static @Nullable Fault pastLinkLimit(long linkBytes, List<Problem> problems) {
    long size = linkBytes;
    for (Problem problem : problems) {
      size += Json.bytes(problem.toJson()).length;
    }
    return size <= LINK
        ? null
        : new Fault(
            Reason.TOO_LARGE,
            "the link takes %s with its request and keep, and the limit is %s; put less in keep"
                .formatted(Units.showSize(size), Units.showSize(LINK)));
  }

  /** Says that a result of at least this size does not fit. */
  public Fault tooLarge(long size) {
    return new Fault(
        Reason.TOO_LARGE,
        "the result takes %s or more, and the results topic holds records up to %s; select less, split it with each, or raise %s"
            .formatted(Units.showSize(size), Units.showSize(result), Flag.MAX_RESULT));
  }

  public OutgoingRecord failure(Job job, Failure failure) {
    return failure(job.headers(), job.batch(), failure, job::label);
  }

  /**
   * Until the failure fits, this drops its event and keep, cuts its texts, and drops headers.
   *
   * @param batch if there is one, the failure gets an id by which a retry can close it
   * @param label adds the event's recipe
   */
  public OutgoingRecord failure(
      List<Job.Header> headers,
      @Nullable String batch,
      Failure failure,
      UnaryOperator<ObjectNode> label) {
    ObjectNode json = label.apply(failure.toJson());
    Share share = batch == null ? null : new Share(batch, ResultIds.next(), false, false);
    if (share != null) {
      json.put("failureId", share.failureId());
    }
    for (String shed : List.of("", "event", "keep")) {
      json.remove(shed);
      OutgoingRecord out =
          output(Channel.FAILURES, failure.id(), json, headers, failure.reason(), share);
      if (fits(out, closing)) {
        return out;
      }
    }
    json.put("message", UserObject.shorten(failure.message()));
    json.put("url", failure.url() == null ? null : UserObject.shorten(failure.url()));
    return squeezed(Channel.FAILURES, failure.id(), json, headers, failure.reason(), share);
  }

  /** Until the change fits, this drops its larger parts and lists them, and then cuts its texts. */
  public OutgoingRecord change(Job job, String key, ObjectNode json) {
    job.label(json);
    for (String shed : List.of("", "before", "keep", "problems", "value", "fields")) {
      if (json.remove(shed) != null) {
        json.withArrayProperty("omitted").add(shed);
      }
      OutgoingRecord out = output(Channel.CHANGES, key, json, job.headers(), null, null);
      if (fits(out, result)) {
        return out;
      }
    }
    for (String name : List.of("id", "key", "url", "source")) {
      JsonNode text = json.path(name);
      json.put(name, UserObject.shorten(text.isTextual() ? text.asText() : text.toString()));
    }
    return output(Channel.CHANGES, key, json, List.of(), null, null);
  }

  public OutgoingRecord done(Job job, Done done) {
    ObjectNode json = job.label(done.toJson());
    if (job.retried()) {
      json.put("retry", true);
    }
    return squeezed(Channel.DONE, job.id(), json, job.headers(), null, Share.of(job, done));
  }

  private OutgoingRecord squeezed(
      Channel channel,
      String id,
      ObjectNode json,
      List<Job.Header> headers,
      @Nullable Reason reason,
      @Nullable Share share) {
    for (List<Job.Header> kept : List.of(headers, List.<Job.Header>of())) {
      OutgoingRecord out = output(channel, id, json, kept, reason, share);
      if (fits(out, closing)) {
        return out;
      }
    }
    json.put("id", UserObject.shorten(id)).remove(List.of("unmatched", "missing"));
    return output(channel, UserObject.shorten(id), json, List.of(), reason, share);
  }

  private static OutgoingRecord output(
      Channel channel,
      String id,
      ObjectNode json,
      List<Job.Header> headers,
      @Nullable Reason reason,
      @Nullable Share share) {
    return new OutgoingRecord(
        channel, id.getBytes(UTF_8), Json.bytes(json), headers, null, reason, null, share);
  }

  /** Leaves room for the batch around the record, and for data that compression makes larger. */
  private static boolean fits(OutgoingRecord out, int limit) {
    return size(out.key(), out.value(), out.headers()) <= limit - 256 - limit / 1024;
  }

  public static long size(
      byte @Nullable [] key, byte @Nullable [] value, List<Job.Header> headers) {
    long size = length(key) + length(value);
    for (Job.Header header : headers) {
      size += 10 + header.key().getBytes(UTF_8).length + length(header.value());
    }
    return size;
  }

  private static long length(byte @Nullable [] bytes) {
    return bytes == null ? 0 : bytes.length;
  }
}
