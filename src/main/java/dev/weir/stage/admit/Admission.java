package dev.weir.stage.admit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Control;
import dev.weir.event.Event;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.event.UserObject;
import dev.weir.event.WatchSpec;
import dev.weir.event.answer.Failure;
import dev.weir.recipe.query.Query;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.EventRedactor;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.WaitingEvent;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.outgoing.RecordLimits;
import dev.weir.stage.job.outgoing.TaskRecords;
import dev.weir.stage.job.progress.BatchChange;
import dev.weir.stage.job.progress.Batching;
import dev.weir.stage.job.watched.WatchId;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Turns a record of the input topic into a job's first tasks, a command or a failure. Thread-safe.
 */
public final class Admission {
  private final Defaults defaults;
  private final EventQueries queries;
  private final JobPlanner planner;
  private final RecordLimits limits;
  private final Batching batching;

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
   * @param news adds to the change of the input's {@code batch}, if it has one
   */
  public record Decision(
      boolean admitted,
      List<OutgoingRecord> records,
      @Nullable String batch,
      Consumer<BatchChange> news) {}

  /** An event's id, and its batch if it has one. */
  record Naming(String id, @Nullable String batch) {}

  /** For events that belong to no batch. */
  public Admission(Defaults defaults, RecordLimits limits) {
    this(defaults, limits, Batching.NONE);
  }

  public Admission(Defaults defaults, RecordLimits limits, Batching batching) {
    this.batching = batching;
    this.defaults = defaults;
    queries = new EventQueries(defaults);
    planner = new JobPlanner(defaults);
    this.limits = limits;
  }

  /** The {@link Job#position} of the input at this place of its partition. */
  public long position(long place) {
    return batching.firstPosition() + place;
  }

  /** Never throws for anything that a producer can send. */
  public Decision admit(Input input) {
    return Objects.requireNonNull(decide(input, null));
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
    Decision decision = decide(input, job);
    if (decision == null) {
      return null;
    }
    long bytes = decision.records().stream().mapToLong(record -> record.value().length).sum();
    return new TaskRecords(decision.records(), bytes, true, !decision.admitted());
  }

  /** {@code waiting} stands in for the event if it has been admitted before. */
  private @Nullable Decision decide(Input input, @Nullable Job waiting) {
    Naming name = naming(input, null);
    ObjectNode json = null;
    try {
      long size = RecordLimits.size(input.key(), input.value(), input.headers());
      Fault oversized = size <= RecordLimits.EVENT ? null : oversized(size);
      try {
        json = Event.read(input.value());
      } catch (Fault fault) {
        throw Objects.requireNonNullElse(oversized, fault);
      }
      name =
          waiting == null
              ? naming(input, Event.id(json, "id"))
              : new Naming(waiting.id(), waiting.batch());
      if (oversized != null) {
        throw oversized;
      }
      Control control = Control.parse(json);
      if (control != null) {
        return Controls.decide(control, input, batching);
      }
      String forgotten = WatchSpec.forgets(json);
      if (forgotten != null) {
        OutgoingRecord forget = OutgoingRecord.command(null, new WatchCommand.Forget(forgotten));
        return new Decision(false, List.of(forget), null, change -> {});
      }
      Event event = Event.parse(json);
      WatchSpec watch = WatchSpec.of(json);
      String round = watch == null ? null : WatchAdmission.id(watch, event.source()).topicKey();
      try {
        return ofEvent(input, name, true, begin(input, name, json, event, watch), round);
      } catch (RecipeCatalog.NotReady cause) {
        if (waiting != null) {
          return null;
        }
        OutgoingRecord held = OutgoingRecord.of(planner.hold(input, name, json, event, cause));
        return ofEvent(input, name, true, List.of(held), round);
      }
    } catch (Fault fault) {
      return refusal(input, name, json, fault);
    } catch (RuntimeException | StackOverflowError e) {
      // The same record would come back after a restart, and stop every event behind it.
      return refusal(input, name, json, Fault.invalid("", "Weir could not read the event: " + e));
    }
  }

  private static Decision ofEvent(
      Input input,
      Naming name,
      boolean admitted,
      List<OutgoingRecord> records,
      @Nullable String round) {
    return new Decision(
        admitted,
        records,
        name.batch(),
        change -> {
          change.read.put(input.partition(), input.offset() + 1);
          noteEvent(input, admitted, change);
          if (round != null) {
            change.rounds.add(round);
          }
        });
  }

  static void noteEvent(Input input, boolean admitted, BatchChange change) {
    change.events++;
    change.open += admitted ? 1 : 0;
    if (change.cancelled != null) {
      change.cancelled = false;
    }
    String request = ClientHeaders.get(input.headers(), ClientHeaders.REQUEST);
    if (request != null) {
      change.requests.add(request);
    }
  }

  private Naming naming(Input input, @Nullable String given) {
    String chosen = given != null ? given : keyText(input.key());
    String id = chosen != null ? chosen : defaultId(input.partition(), input.offset());
    return new Naming(id, batching.of(id, chosen != null));
  }

  /** The id of an event to which its producer has given none. */
  public static String defaultId(int partition, long offset) {
    return partition + "-" + offset;
  }

  /** Throws the {@link Fault} for which an event would be refused. */
  public void check(ObjectNode json, Map<String, String> clientHeaders) {
    List<Job.Header> headers =
        clientHeaders.entrySet().stream()
            .map(
                header ->
                    new Job.Header(
                        header.getKey(), header.getValue().getBytes(StandardCharsets.UTF_8)))
            .toList();
    Input input = new Input(0, 0, 0, 0, null, Json.bytes(json), headers);
    Naming name = naming(input, Event.id(json, "id"));
    long size =
        RecordLimits.size(name.id().getBytes(StandardCharsets.UTF_8), input.value(), List.of());
    if (size + ClientHeaders.ROOM > RecordLimits.EVENT) {
      throw oversized(size + ClientHeaders.ROOM);
    }
    Event event = Event.parse(json);
    try {
      begin(input, name, json, event, WatchSpec.of(json));
    } catch (RecipeCatalog.NotReady cause) {
      defaults
          .plugins()
          .check(planner.hold(input, name, json, event, cause).job().options().steps(), "steps");
    }
  }

  /** The queries of an event that is not yet sent: its own, then those of its join. */
  public List<Query> queries(Event event) {
    return queries.of(event).queries();
  }

  private List<OutgoingRecord> begin(
      Input input, Naming name, ObjectNode json, Event event, @Nullable WatchSpec given) {
    EventQueries.Chosen chosen = queries.of(event);
    Query query = chosen.queries().get(0);
    if (Job.copyHeader(input.headers()) != null
        && (name.batch() != null || given != null || query.each() || !query.followed().isEmpty())) {
      throw Fault.invalid("", "the header " + Job.COPY_HEADER + " is Weir's own; remove it");
    }
    if (given == null) {
      return planner.plan(input, name, json, event, chosen, null).stream()
          .map(OutgoingRecord::of)
          .toList();
    }
    WatchSpec spec = given.orKey(chosen.watchKey());
    WatchId watch = WatchAdmission.id(spec, event.source());
    List<PageTask> tasks = planner.plan(input, name, json, event, chosen, watch.topicKey());
    Job job = tasks.get(0).job();
    WatchAdmission.check(spec, event, query, job.options());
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
  static @Nullable String keyText(byte @Nullable [] key) {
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

  private Decision refusal(Input input, Naming name, @Nullable ObjectNode json, Fault fault) {
    String id = name.id();
    ObjectNode event = json == null ? null : EventRedactor.strip(json).without("watch");
    String url = event == null ? null : event.path("url").textValue();
    ObjectNode keep =
        event != null && event.get("keep") instanceof ObjectNode kept ? kept : Json.object();
    if (event != null && !event.has("id")) {
      event.put("id", id);
    }
    Failure failure = new Failure(id, url, fault.reason(), 0, fault.getMessage(), 0, keep, event);
    String recipe = json == null ? null : json.path("recipe").textValue();
    List<Job.Header> headers = ClientHeaders.forAnswers(input.headers(), false);
    OutgoingRecord answer =
        limits.failure(headers, name.batch(), failure, record -> label(record, recipe));
    List<OutgoingRecord> records = new ArrayList<>(List.of(answer));
    OutgoingRecord notice = json == null ? null : WatchAdmission.refused(json);
    if (notice != null) {
      records.add(notice);
    }
    // What a service lacks, such as a recipe, may be there by the time of a retry.
    BatchCommand.OpenFailure open = answer.asOpenFailure();
    if (open != null
        && json != null
        && !Control.isOne(json)
        && fault.reason() == Reason.INVALID_EVENT) {
      var again = new BatchCommand.SentEvent(id, headers, Objects.requireNonNull(input.value()));
      String batch = Objects.requireNonNull(name.batch());
      records.add(
          OutgoingRecord.of(new BatchCommand.Failed(batch, List.of(open), null, again, null)));
    }
    return ofEvent(input, name, false, records, null);
  }

  private ObjectNode label(ObjectNode failure, @Nullable String recipe) {
    return recipe == null
        ? failure
        : Job.label(failure, UserObject.shorten(recipe), defaults.recipes().version(recipe));
  }
}
