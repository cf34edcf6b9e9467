package dev.weir.stage.crawl;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Fault;
import dev.weir.event.Json;
import dev.weir.event.answer.Done;
import dev.weir.event.answer.Failure;
import dev.weir.event.answer.Result;
import dev.weir.event.answer.RoundSummary;
import dev.weir.stage.CrawlContext;
import dev.weir.stage.job.BatchCommand;
import dev.weir.stage.job.Job;
import dev.weir.stage.job.Note;
import dev.weir.stage.job.PageTask;
import dev.weir.stage.job.StepTask;
import dev.weir.stage.job.Task;
import dev.weir.stage.job.UnexpectedFault;
import dev.weir.stage.job.outgoing.MissingFields;
import dev.weir.stage.job.outgoing.OutgoingRecord;
import dev.weir.stage.join.Join;
import dev.weir.stage.join.JoinRows;
import dev.weir.stage.store.JobKeys;
import dev.weir.stage.store.JobKeys.Kind;
import dev.weir.stage.store.StoredFormat;
import dev.weir.stage.store.Version1;
import dev.weir.stage.watch.Coverage;
import dev.weir.stage.watch.Round;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Counts what one job has sent and what it still waits for. It is read from the table for each
 * report or chore. Everything that the crawl stage sends for the job passes here to be counted.
 */
final class JobLedger {
  private static final StoredFormat<Failure> FAILURE =
      new StoredFormat<>(Failure.class, Version1::failure);

  private static final StoredFormat<Note> BEGIN = new StoredFormat<>(Note.class);

  final Job job;
  final JobKeys jobKeys;
  final JobState state;

  private final CrawlContext context;
  private final @Nullable Round round;
  private @Nullable Join join;

  /** What a job needs after a report or a chore. */
  enum Progress {
    /** For a report or, if it has been answered, for a retry. */
    WAITING,
    SENDING,

    CLOSED
  }

  JobLedger(Job job, CrawlContext context, @Nullable Round round) {
    this.job = job;
    this.context = context;
    this.round = round;
    jobKeys = new JobKeys(job.key());
    state = JobState.read(job, context.table().get(jobKeys.key(Kind.STATE)));
  }

  /** The number for a task that is about to be sent. */
  long newTask() {
    return state.tasks++;
  }

  /** Sends a task, which the job then waits for. */
  void send(Task task) {
    context.send(OutgoingRecord.of(task));
    state.running++;
  }

  /** Takes a whole value for which so many further pages were loaded, or the fault in its place. */
  void deliver(Note.Row row, long order, long pages, @Nullable Fault fault) {
    if (fault != null) {
      state.pagesToRepeat += row.again() == null ? 0 : pages;
      fail(Failure.of(row.result(), fault, row.retry()), row.again(), null);
    } else if (job.shape() == Job.Shape.JOIN) {
      if (fits(row.result(), () -> null)) {
        addToJoin(JoinRows.of(job.files(), job.lineage().file(), row.result()), order);
      }
    } else {
      answer(row.result(), row::retry);
    }
  }

  void addToJoin(Note.JoinRow row, long order) {
    join().add(job.lineage().file(), order, row);
  }

  /** Sends a failure; or keeps it, if it is one that fails a whole join. */
  void fail(Failure failure) {
    fail(failure, null, null);
  }

  /** A retry would run the task {@code again}, or send the {@code event} again. */
  private void fail(Failure failure, @Nullable PageTask again, byte @Nullable [] event) {
    if (job.shape() == Job.Shape.JOIN && !state.joining) {
      abort(failure);
    } else {
      count(context.limits().failure(job, failure), again, event);
    }
  }

  /** Takes a task back that the job's batch has kept. Null if it will never run. */
  void unpark(@Nullable Task task) {
    state.parked--;
    if (task == null) {
      return;
    } else if (!state.dormant) {
      // The batch counts each retried task as open, and the job will close only once.
      context.answered().accept(job.asRetried());
    }
    state.dormant = false;
    state.pagesRepeated += state.pagesToRepeat;
    state.pagesToRepeat = 0;
    if (task instanceof PageTask page) {
      state.pagesReported -= state.answered ? 1 : 0;
      // The drafts of the page's other items may still use its old number.
      send(
          page.again(
              page.job().retriedAt(context.now()),
              page.item() == null ? page.number() : newTask(),
              page.item()));
    } else {
      send(task);
    }
  }

  /** Keeps what the event's own page has said of the job. */
  void begin(Note.Begin begin) {
    keep(Kind.CANCELLED_FAILURE, begin.cancelled());
    byte[] event = begin.event();
    if (event != null) {
      context.table().put(jobKeys.key(Kind.EVENT), BEGIN.write(begin));
    }
  }

  /** Stops the job. Its first such failure is sent when its running tasks have ended. */
  void abort(Failure failure) {
    if (!state.stopped()) {
      keep(Kind.FAILURE, failure.with(Json.object(), null));
      state.failed = true;
    }
  }

  /** Runs a step of the job's work. If that throws, this job fails and the stage goes on. */
  void guarded(Runnable step) {
    try {
      step.run();
    } catch (RuntimeException | StackOverflowError | LinkageError | AssertionError e) {
      abort(job.failure(UnexpectedFault.fault(e)));
    }
  }

  private void keep(Kind kind, Failure failure) {
    context.table().put(jobKeys.key(kind), FAILURE.write(failure));
  }

  /** Shows the job's watch a result that has been sent. */
  void saw(Result result) {
    Fault fault = round == null ? null : round.see(result);
    if (fault != null) {
      count(context.limits().failure(job, Failure.of(result, fault, null)));
    }
  }

  /** Tells the job's watch, if it has one, which pages it has or has not seen. */
  void cover(Consumer<Coverage> news) {
    if (round != null) {
      news.accept(round.coverage);
    }
  }

  /** Sends the next few results of a join or, after all results, the next few changes. */
  void sendSome() {
    if (state.joining && join().hasMore()) {
      joinSome();
    } else if (round != null && reporting()) {
      round.reportSome(state.failures, state.truncated);
    }
  }

  private boolean reporting() {
    return round != null && state.running == 0 && !state.stopped() && round.hasMore();
  }

  private void joinSome() {
    Supplier<@Nullable ObjectNode> retry = () -> kept(Kind.CANCELLED_FAILURE).event();
    if (!state.stopped()) {
      join()
          .emit(
              (result, fault) -> {
                if (fault == null) {
                  answer(result, retry);
                } else {
                  fail(Failure.of(result, fault, retry.get()));
                }
              });
    }
  }

  /** Stores the counts, or closes the job if nothing is left to wait for. */
  Progress settle() {
    state.joining |= job.shape() == Job.Shape.JOIN && state.running == 0;
    boolean sending = (state.joining && !state.stopped() && join().hasMore()) || reporting();
    if (state.running == 0 && !sending) {
      if (!state.dormant) {
        close();
      }
      if (state.parked <= 0) {
        return Progress.CLOSED;
      }
    }
    context.table().put(jobKeys.key(Kind.STATE), state.toBytes());
    if (join != null) {
      join.save();
    }
    if (round != null) {
      round.save();
    }
    return sending ? Progress.SENDING : Progress.WAITING;
  }

  private void close() {
    RoundSummary summary = round == null ? null : round.close();
    boolean answered = job.shape() == Job.Shape.NESTED && state.results + state.failures > 0;
    if (state.failed && !state.cancelled && !answered) {
      Failure whole = kept(Kind.CANCELLED_FAILURE);
      Note stored =
          state.results > 0 || state.answered
              ? null
              : context.table().get(jobKeys.key(Kind.EVENT), BEGIN);
      fail(
          kept(Kind.FAILURE).with(whole.keep(), whole.event()),
          null,
          stored instanceof Note.Begin begin ? begin.event() : null);
    }
    if (job.shape() == Job.Shape.NESTED && state.results + state.failures == 0) {
      fail(kept(Kind.CANCELLED_FAILURE));
    }
    Done done = job.shape() == Job.Shape.NESTED ? null : done(summary);
    if (round == null || summary == null || !round.closeAfterRows(summary, done)) {
      context.close(state.answered ? job.asRetried() : job, done);
    }
    state.close();
  }

  private Done done(@Nullable RoundSummary summary) {
    boolean joined = job.shape() == Job.Shape.JOIN && !state.stopped();
    return new Done(
        job.id(),
        state.results,
        state.failures,
        state.pages - state.pagesReported,
        state.truncated,
        state.cancelled,
        joined ? join().unmatched() : Map.of(),
        state.missing(),
        summary);
  }

  private void answer(Result result, Supplier<@Nullable ObjectNode> retry) {
    if (job.options().steps().isEmpty()) {
      List<OutgoingRecord> answer = context.limits().result(job, result, retry);
      answer.forEach(this::count);
      if (answer.get(0).gaps() != null) {
        saw(result);
      }
    } else if (fits(result, retry)) {
      send(new StepTask(job, newTask(), result, retry.get()));
    }
  }

  private boolean fits(Result result, Supplier<@Nullable ObjectNode> retry) {
    Fault fault = context.limits().oversizedDraft(result, 0);
    if (fault != null) {
      fail(Failure.of(result, fault, retry.get()));
    }
    return fault == null;
  }

  private void count(OutgoingRecord record) {
    count(record, null, null);
  }

  private void count(OutgoingRecord record, @Nullable PageTask again, byte @Nullable [] event) {
    MissingFields gaps = record.gaps();
    if (gaps != null) {
      state.results++;
      gaps.fields().forEach(field -> state.addMissing(field, 1));
    } else if (record.channel() == OutgoingRecord.Channel.FAILURES) {
      state.failures++;
    }
    context.send(record);
    BatchCommand.OpenFailure open = record.asOpenFailure();
    if (open != null && (again != null || event != null || job.watch() != null)) {
      state.parked += again == null ? 0 : 1;
      BatchCommand.SentEvent whole =
          event == null ? null : new BatchCommand.SentEvent(job.id(), job.headers(), event);
      String batch = Objects.requireNonNull(job.batch());
      context.send(
          OutgoingRecord.of(
              new BatchCommand.Failed(batch, List.of(open), again, whole, job.watch())));
    }
  }

  private Failure kept(Kind kind) {
    Failure stored = context.table().get(jobKeys.key(kind), FAILURE);
    // Only a damaged report can have left it out.
    return stored == null ? job.failure(Fault.cancelled()) : stored;
  }

  private Join join() {
    if (join == null) {
      join = new Join(context.table(), jobKeys, job.files(), context.limits());
    }
    return join;
  }
}
