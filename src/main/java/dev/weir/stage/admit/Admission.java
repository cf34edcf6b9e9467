package dev.weir.stage.admit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Event;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.event.UserObject;
import dev.weir.event.WatchSpec;
import dev.weir.event.answer.Failure;
import dev.weir.recipe.query.Query;
import dev.weir.stage.job.Cancel;
import dev.weir.stage.job.EventRedactor;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.WaitingEvent;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.stage.job.watched.WatchId;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a record of the input topic into a job's first tasks, a cancel or a failure. Thread-safe.
 */
public final class Admission {
  private final RecipeCatalog recipes;
  private final EventQueries queries;
  private final JobPlanner planner;
  private final RecordLimits limits;

  /**
   * A record of the input topic.
   *
   * @param position see {@link Job#position}
   */
  public record Input(
      int partition,
      long offset,
      long position,
      long timestamp,
      byte @Nullable [] key,
      byte @Nullable [] value,
      List<Job.Header> headers) {}

  /**
   * What to send for an input.
   *
   * @param admitted whether a job began, which some later stage must count as answered
   */
  public record Decision(boolean admitted, List<OutgoingRecord> records) {}

  public Admission(Defaults defaults, RecordLimits limits) {
    recipes = defaults.recipes();
    queries = new EventQueries(defaults);
    planner = new JobPlanner(defaults);
    this.limits = limits;
  }

  /** Never throws for anything that a producer can send. */
  public Decision admit(Input input) {
    return Objects.requireNonNull(decide(input, false));
  }

  /**
   * Admits an event that has waited, and gives the last records of its task; or null if it must
   * wait on.
   */
  public @Nullable TaskRecords admitAgain(WaitingEvent waiting) {
    Job job = waiting.job();
    Input input =
        new Input(
            job.partition(),
            waiting.offset(),
            job.position(),
            job.timestamp(),
            waiting.key(),
            waiting.value(),
            job.headers());
    Decision decision = decide(input, true);
    if (decision == null) {
      return null;
    }
    long bytes = decision.records().stream().mapToLong(record -> record.value().length).sum();
    return new TaskRecords(decision.records(), bytes, true, !decision.admitted());
  }

  private @Nullable Decision decide(Input input, boolean isWaiting) {
    String id = defaultId(input);
    ObjectNode json = null;
    try {

      long size = RecordLimits.size(input.key(), input.value(), input.headers());
      Fault oversized = size <= RecordLimits.EVENT ? null : oversized(size);
      try {
        json = Event.read(input.value());
      } catch (Fault fault) {
        throw Objects.requireNonNullElse(oversized, fault);
      }
      id = Objects.requireNonNullElse(Event.id(json, "id"), id);
      if (oversized != null) {
        throw oversized;
      }
      String cancelled = Event.cancels(json);
      if (cancelled != null) {
        Cancel cancel =
            new Cancel(cancelled, input.partition(), input.position(), input.timestamp());
        return new Decision(false, OutgoingRecord.toAll(cancel));
      }
      String forgotten = WatchSpec.forgets(json);
      if (forgotten != null) {
        return new Decision(
            false, List.of(OutgoingRecord.command(null, new WatchCommand.Forget(forgotten))));
      }
      Event event = Event.parse(json);
      WatchSpec watch = WatchSpec.of(json);
      try {
        return new Decision(true, begin(input, id, json, event, watch));
      } catch (RecipeCatalog.NotReady cause) {
        return isWaiting
            ? null
            : new Decision(
                true, List.of(OutgoingRecord.of(planner.hold(input, id, json, event, cause))));
      }
    } catch (Fault fault) {
      return refusal(input, id, json, fault);
    } catch (RuntimeException | StackOverflowError e) {
      // The same record would come back after a restart, and stop every event behind it.
      return refusal(input, id, json, Fault.invalid("", "Weir could not read the event: " + e));
    }
  }

  /** The id that an input's outputs have; null for a cancel or a forget. */
  public static @Nullable String id(Input input) {
    try {
      ObjectNode json = Event.read(input.value());
      return json.has("cancel") || json.has("forget")
          ? null
          : Objects.requireNonNullElse(Event.id(json, "id"), defaultId(input));
    } catch (Fault fault) {
      return defaultId(input);
    }
  }

  private static String defaultId(Input input) {
    return Objects.requireNonNullElse(
        keyText(input.key()), input.partition() + "-" + input.offset());
  }

  /** The queries of an event that is not yet sent: its own, then those of its join. */
  public List<Query> queries(Event event) {
    return queries.of(event).queries();
  }

  private List<OutgoingRecord> begin(
      Input input, String id, ObjectNode json, Event event, @Nullable WatchSpec given) {
    EventQueries.Chosen chosen = queries.of(event);
    if (given == null) {
      return planner.plan(input, id, json, event, chosen, null).stream()
          .map(OutgoingRecord::of)
          .toList();
    }
    WatchSpec spec = given.orKey(chosen.watchKey());
    WatchId watch = WatchAdmission.id(spec, event.source());
    List<PageTask> tasks = planner.plan(input, id, json, event, chosen, watch.topicKey());
    Job job = tasks.get(0).job();
    WatchAdmission.check(spec, event, chosen.queries().get(0), job.options());
    if (spec.every() != null) {
      return List.of(
          WatchAdmission.repeat(
              job, watch, WatchAdmission.identity(spec, event, tasks), json, spec.every()));
    }
    List<OutgoingRecord> records =
        new ArrayList<>(List.of(WatchAdmission.start(spec, watch, event, tasks)));
    tasks.forEach(task -> records.add(OutgoingRecord.of(task)));
    return records;
  }

  /** A key that is not text, such as a binary integer, is spelled in hex. */
  private static @Nullable String keyText(byte @Nullable [] key) {
    if (key == null || key.length == 0) {
      return null;
    }
    String text = new String(key, StandardCharsets.UTF_8);
    if (!Arrays.equals(key, text.getBytes(StandardCharsets.UTF_8))) {
      text = HexFormat.of().formatHex(key);
    }
    return text.length() > Event.MAX_ID ? null : text;
  }

  private static Fault oversized(long size) {
    return new Fault(
        Reason.TOO_LARGE,
        "the event takes %s with its key and headers, and the limit is %s; put less in keep or request"
            .formatted(Units.showSize(size), Units.showSize(RecordLimits.EVENT)));
  }

  private Decision refusal(Input input, String id, @Nullable ObjectNode json, Fault fault) {
    ObjectNode event = json == null ? null : EventRedactor.strip(json).without("watch");
    String url = event == null ? null : event.path("url").textValue();
    ObjectNode keep =
        event != null && event.get("keep") instanceof ObjectNode kept ? kept : Json.object();
    if (event != null && !event.has("id")) {
      event.put("id", id);
    }
    Failure failure = new Failure(id, url, fault.reason(), 0, fault.getMessage(), 0, keep, event);
    String recipe = json == null ? null : json.path("recipe").textValue();
    OutgoingRecord answer =
        limits.failure(input.headers(), failure, record -> label(record, recipe));
    OutgoingRecord notice = json == null ? null : WatchAdmission.refused(json);
    return new Decision(false, notice == null ? List.of(answer) : List.of(answer, notice));
  }

  private ObjectNode label(ObjectNode failure, @Nullable String recipe) {
    return recipe == null
        ? failure
        : Job.label(failure, UserObject.shorten(recipe), recipes.version(recipe));
  }
}
