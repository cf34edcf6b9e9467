package dev.weir.stage.job.outgoing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.event.answer.Failure;
import dev.weir.event.answer.Result;
import dev.weir.fetch.http.Cookies;
import dev.weir.recipe.query.Query;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.DamagedTask;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Note;
import dev.weir.stage.job.PageKey;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.Report;
import dev.weir.stage.job.StepTask;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.watched.ListObservation;
import dev.weir.stage.store.ListWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gathers what one task sends: records for the output topics, and notes for the crawl stage in
 * reports of bounded size. For one thread at a time.
 */
public final class TaskOutput {
  private static final int REPORT_BYTES = 128 * 1024;
  private static final int REPORT_NOTES = 500;
  private static final int RECORD_OVERHEAD = 96;

  private final Task task;
  private final Cookies cookies;
  private final RecordLimits limits;
  private List<OutgoingRecord> records = new ArrayList<>();
  private long bytes;
  private @Nullable ListWriter<Note> report;
  private int notes;
  private long results;
  private long failures;

  /** The failures that a retry of the task, or its watch's next round, would close. */
  private final List<BatchCommand.OpenFailure> open = new ArrayList<>();

  /** The task has given something that it would give again if it were retried. */
  private boolean gave;

  private final Map<String, Long> missing = new TreeMap<>();

  /** The cookies go on to the pages that the task's notes lead to. */
  public TaskOutput(Task task, Cookies cookies, RecordLimits limits) {
    this.task = task;
    this.cookies = cookies;
    this.limits = limits;
  }

  /** The failure of a task that its job's cancel has stopped. */
  public static TaskRecords cancelled(Task task, RecordLimits limits) {
    TaskOutput out = new TaskOutput(task, Cookies.NONE, limits);
    if (out.single()) {
      out.failure(cancellation(task));
    }
    return out.end(true);
  }

  /** Ends a task that cannot be run, and fails its whole job. */
  public static TaskRecords damaged(DamagedTask task, RecordLimits limits) {
    TaskOutput out = new TaskOutput(task, Cookies.NONE, limits);
    Failure failure = task.failure(Reason.EXTRACT_ERROR, task.message(), 0, 0);
    if (out.single()) {
      out.failure(failure);
    } else {
      out.note(new Note.Failed(failure));
    }
    return out.end();
  }

  private static Failure cancellation(Task task) {
    return task.failure(Reason.CANCELLED, Fault.cancelled().getMessage(), 0, 0);
  }

  public void result(Result result, Supplier<@Nullable ObjectNode> retry) {
    List<OutgoingRecord> answer = limits.result(task.job(), result, retry);
    answer.forEach(this::add);
    MissingFields gaps = answer.get(0).gaps();
    if (gaps != null && task.job().watch() != null) {
      note(new Note.Saw(result));
    }
    if (gaps != null && !single()) {
      List<String> all =
          gaps.whole() && task instanceof PageTask page
              ? Query.of(page.link().query()).fieldNames()
              : null;
      (all != null ? all : gaps.fields()).forEach(field -> MissingFields.count(missing, field, 1));
    }
  }

  public void failure(Failure failure) {
    add(limits.failure(task.job(), failure));
    if (isAbsent(failure) && task.job().watch() != null) {
      note(new Note.Absent(failure.status(), isOneRecord() ? failure.url() : null));
    }
  }

  /** The 404 of a list does not say that its items are gone. */
  private boolean isOneRecord() {
    Query query = task instanceof PageTask page ? Query.of(page.link().query()) : null;
    return query != null && (!query.each() || ListObservation.isOneRecord(query));
  }

  /** Whether the failure says that its page does not exist. */
  public static boolean isAbsent(Failure failure) {
    return failure.reason() == Reason.HTTP_STATUS
        && (failure.status() == 404 || failure.status() == 410);
  }

  public void note(Note note) {
    if (single()) {
      return;
    }
    gave |= note instanceof Note.Open || note instanceof Note.Row;
    if (report == null) {
      report = Report.start(task, cookies);
    }
    report.add(note);
    if (++notes >= REPORT_NOTES || report.size() >= REPORT_BYTES) {
      closeReport();
    }
  }

  /** The memory that waits to be taken. */
  public long bytes() {
    return bytes + (report == null ? 0 : report.size());
  }

  /** Takes what is gathered so far; more will follow. */
  public TaskRecords take() {
    gave = true;
    noteSent();
    return takeRecords(false, false);
  }

  /** Takes the rest, and ends the task. */
  public TaskRecords end() {
    return end(false);
  }

  private TaskRecords end(boolean cancelled) {
    if (!cancelled) {
      keepOpenFailures();
    }
    noteSent();
    if (!(task instanceof StepTask) && task.number() == 0 && !single()) {
      PageTask.Root root = task instanceof PageTask page ? page.root() : null;
      note(new Note.Begin(cancellation(task), root == null ? null : root.whole()));
    }
    note(new Note.End(cancelled));
    return takeRecords(true, single());
  }

  /** Ends the task here, for another queue to go on with it under the same number. */
  public TaskRecords handOn(Task next) {
    add(OutgoingRecord.of(next));
    return takeRecords(true, false);
  }

  /** Ends the task here, for the crawl stage to send on if its new URL is new to the job. */
  public TaskRecords moved(PageTask next) {
    note(new Note.Left(PageKey.of((PageTask) task)));
    note(new Note.Moved(next));
    return takeRecords(true, false);
  }

  private void keepOpenFailures() {
    Job job = task.job();
    String batch = job.batch();
    if (batch == null || open.isEmpty()) {
      return;
    }
    List<BatchCommand.OpenFailure> taken = List.copyOf(open);
    open.clear();
    if (job.watch() != null) {
      add(OutgoingRecord.of(new BatchCommand.Failed(batch, taken, null, null, job.watch())));
    } else if (!gave
        && (task instanceof PageTask page ? page.isSafeToRetry() : task instanceof StepTask)) {
      add(OutgoingRecord.of(new BatchCommand.Failed(batch, taken, task, null, null)));
      note(new Note.Parked());
    }
  }

  private boolean single() {
    return task.job().shape() == Job.Shape.SINGLE;
  }

  private void add(OutgoingRecord record) {
    records.add(record);
    bytes += record.value().length + RECORD_OVERHEAD;
    results += record.channel() == OutgoingRecord.Channel.RESULTS ? 1 : 0;
    failures += record.channel() == OutgoingRecord.Channel.FAILURES ? 1 : 0;
    gave |= record.channel() == OutgoingRecord.Channel.RESULTS;
    BatchCommand.OpenFailure failure = record.asOpenFailure();
    if (failure != null && open.add(failure) && open.size() == BatchCommand.Failed.MOST) {
      gave = true; // A retry could not close them all.
      keepOpenFailures();
    }
  }

  private void noteSent() {
    if (results + failures > 0) {
      note(new Note.Sent(results, failures, missing.isEmpty() ? null : new TreeMap<>(missing)));
      missing.clear();
      results = 0;
      failures = 0;
    }
  }

  private void closeReport() {
    if (report != null) {
      add(OutgoingRecord.report(task.job(), report.finish()));
      report = null;
      notes = 0;
    }
  }

  private TaskRecords takeRecords(boolean last, boolean answersEvent) {
    closeReport();
    TaskRecords taken = new TaskRecords(records, bytes, last, answersEvent);
    records = new ArrayList<>();
    bytes = 0;
    return taken;
  }
}
