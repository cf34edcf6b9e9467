package dev.weir.stage.admit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Event;
import dev.weir.event.EventPage;
import dev.weir.event.Fault;
import dev.weir.event.JobOptions;
import dev.weir.event.UserObject;
import dev.weir.event.WatchSpec;
import dev.weir.recipe.query.Query;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.WatchCommand;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.job.watched.FieldRules;
import dev.weir.stage.job.watched.WatchId;
import dev.weir.stage.job.watched.WatchIdentity;
import dev.weir.stage.store.JobKeys;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What admission sends to the crawl stage for an event that has a watch. */
final class WatchAdmission {
  private WatchAdmission() {}

  static WatchId id(WatchSpec spec, EventPage page) {
    return new WatchId(spec.name(), page.url().shown(), spec.variant());
  }

  /** Refuses a key that no result can have. Steps may add any field. */
  static void check(WatchSpec spec, Event event, Query query, JobOptions options) {
    List<String> fields = query.fieldNames();
    if (spec.key() == null || fields == null || query.givesRows() || !options.steps().isEmpty()) {
      return;
    }
    List<String> known = new ArrayList<>(fields);
    known.addAll(query.keepNames());
    event.keep().fieldNames().forEachRemaining(known::add);
    if (!known.contains(spec.key())) {
      throw Fault.invalid(
          "watch.key", "the query has no such field; " + UserObject.remedy(spec.key(), known));
    }
  }

  static OutgoingRecord start(WatchSpec spec, WatchId watch, Event event, List<PageTask> tasks) {
    Job job = tasks.get(0).job();
    String joins =
        job.files().stream().map(file -> file.name() + "=" + file.key()).toList().toString();
    byte[] recipe =
        JobKeys.digest(
            queries(tasks),
            joins,
            job.options().steps().toString(),
            Objects.requireNonNullElse(spec.key(), ""));
    return OutgoingRecord.command(
        watch,
        new WatchCommand.Start(
            job,
            watch,
            spec.key(),
            spec.ignore(),
            HexFormat.of().formatHex(recipe),
            identity(spec, event, tasks),
            FieldRules.of(Query.of(tasks.get(0).link().query()), spec.ignore())));
  }

  static WatchIdentity identity(WatchSpec spec, Event event, List<PageTask> tasks) {
    return WatchIdentity.of(event, queries(tasks), spec.key(), spec.variant() != null);
  }

  private static String queries(List<PageTask> tasks) {
    return tasks.stream().map(task -> task.link().query()).toList().toString();
  }

  /** Every round gets the job's id, so that one cancel stops the schedule and its open round. */
  static OutgoingRecord repeat(
      Job job, WatchId watch, WatchIdentity identity, ObjectNode json, Duration every) {
    ObjectNode round = json.deepCopy().put("id", job.id());
    round.withObjectProperty("watch").remove("every");
    return OutgoingRecord.command(
        watch, new WatchCommand.Repeat(job, watch, round, every.toMillis(), identity));
  }

  /** Null for an event that is too broken to be the round of a schedule. */
  static @Nullable OutgoingRecord refused(ObjectNode json) {
    try {
      WatchSpec spec = WatchSpec.of(json);
      if (spec == null || spec.every() != null) {
        return null;
      }
      WatchId watch = id(spec, Event.parse(json).source());
      return OutgoingRecord.command(watch, new WatchCommand.Refused(watch));
    } catch (RuntimeException | StackOverflowError e) {
      return null;
    }
  }
}
