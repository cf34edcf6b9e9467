package dev.weir.app.run;

import dev.weir.app.Closer;
import dev.weir.app.ClusterException;
import dev.weir.app.Console;
import dev.weir.app.engine.BrokerFailure;
import dev.weir.app.engine.Instance;
import dev.weir.app.engine.Wiring;
import dev.weir.app.settings.RunSettings;
import dev.weir.input.InputException;
import dev.weir.kafka.client.Receiver;
import dev.weir.kafka.client.WatchTopics;
import dev.weir.kafka.engine.DataFolder;
import dev.weir.output.Outputs;
import dev.weir.output.file.OutputException;
import dev.weir.output.file.RunState;
import dev.weir.output.file.UnsyncedData;
import dev.weir.output.report.ExpectedFields;
import dev.weir.output.report.ProgressLine;
import dev.weir.output.report.Summary;
import dev.weir.output.report.Tally;
import dev.weir.page.runtime.Meters;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import dev.weir.stage.job.progress.Batching;
import dev.weir.stage.watch.WatchStatus;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * Scrapes an input once, on an embedded broker of its own. A {@link Feeder} sends the events, and a
 * {@link Collector} writes the answers. For one thread, and one call of {@link #scrape}.
 */
public final class Run implements AutoCloseable {
  public enum Ending {
    /** Every event has all its answers, and they pass every check. */
    COMPLETE,
    /** All are answered, but with a failure, a problem, a page limit or a failed check. */
    FLAWED,
    /** It was stopped, and can be resumed. */
    PAUSED,
    /** It was stopped for good. */
    STOPPED
  }

  /**
   * How a run went.
   *
   * @param report its summary and its failed checks, as lines for people
   * @param changedInputs the files that no longer hold what the results are for
   */
  public record Outcome(
      Ending ending, Tally tally, List<String> report, List<String> changedInputs) {}

  /** Is told how far a run has come, a few times a second, on the run's thread. */
  public interface Observer {
    /** See {@link ProgressLine#update}. */
    void progress(long answered, OptionalLong total, Tally tally, @Nullable String paceNote);
  }

  private final Closer files = new Closer();
  private final Closer engineParts = new Closer();
  private final RunSettings settings;
  private final RunPlan plan;
  private final @Nullable RunState state;
  private final @Nullable StateFile memory;
  private final @Nullable RunRetry retry;
  private final Outputs outputs;
  private final ExpectedFields expected;

  /** The run's watches, once their rounds have ended. */
  private List<WatchStatus> watched = List.of();

  /** Where the broker and the engine keep their data, once they start. */
  private @Nullable Path folder;

  private boolean resumable;

  /** Checks the settings and the input, and opens the outputs. It makes no request. */
  public Run(RunSettings settings, Console console) throws IOException {
    Wiring.warmUpBroker();
    this.settings = settings;
    plan = RunPlan.of(settings, console);
    expected = new ExpectedFields(plan.queries());
    try {
      memory = settings.state() == null ? null : files.add(StateFile.open(settings.state()));
      state = plan.openState(settings.mode(), settings.retry());
      if (state != null) {
        files.add(state);
      }
      if (memory != null) {
        memory.claimFor(state);
      }
      retry = state == null ? null : new RunRetry(plan, state, settings.retry());
      outputs = files.add(new Outputs(plan.outputs(), console.out(), console.err(), state));
      if (retry != null) {
        retry.begin(outputs.retried());
      }
    } catch (IOException | RuntimeException e) {
      files.closeAfter(e);
      throw e;
    }
    resumable = state != null;
  }

  /**
   * Works until every event is answered, or until {@code stop} is done.
   *
   * @param brokerHalted told why, on another thread, if the broker gives up for good
   */
  public Outcome scrape(Future<?> stop, Observer observer, Consumer<String> brokerHalted)
      throws IOException {
    Summary summary = new Summary(outputs.tally());
    Path data = state == null ? TemporaryFolders.create() : state.data();
    folder = data;
    BrokerFailure brokerFailure = BrokerFailure.watch(data, brokerHalted);
    Instance instance = null;
    boolean answered;
    List<String> report;
    try {
      instance = start(data);
      answered = feedAndCollect(instance, stop, observer);
      report = answered ? finish(instance, summary) : summary.lines();
    } catch (IOException | ClusterException e) {
      if (OutputException.lackOfSpace(e) != null) {
        throw new OutputException(data.toString(), new IOException(e));
      }
      throw e;
    } finally {
      // On a full disk, the last commit must not hide the run's own error.
      brokerFailure.close();
      if (instance != null) {
        instance.engine().closeStores();
      }
    }
    endOutputs(answered);
    return outcome(answered, summary, report);
  }

  private Instance start(Path data) throws IOException {
    DataFolder locked = engineParts.add(new DataFolder(data));
    if (state != null) {
      new UnsyncedData(locked.root()).begin();
    }
    return new Wiring(plan.setup(), plan.defaults(), plan.hosts(), Meters.NONE, engineParts)
        .run(locked, retry == null ? Batching.NONE : retry.batching());
  }

  private boolean feedAndCollect(Instance instance, Future<?> stop, Observer observer) {
    try {
      Feeder feeder = engineParts.add(new Feeder(plan, instance, memory, retry, outputs.retried()));
      Receiver receiver =
          engineParts.add(new Receiver(instance.cluster(), instance.names(), topics()));
      if (state != null && state.resumed() && !receiver.seek(outputs.position())) {
        throw new InputException(
            "the output or the interrupted run's data has lost records, as after a power cut or a restored backup; use --restart");
      }
      boolean answered =
          new Collector(instance, receiver, outputs, expected)
              .collect(
                  feeder,
                  retry != null && retry.isRetrying() ? OptionalLong.empty() : plan.total(),
                  stop,
                  observer);
      if (answered && memory != null) {
        // No change may be remembered before it is safely written.
        outputs.finish();
        WatchTopics watches = new WatchTopics(instance.cluster(), instance.names());
        memory.replaceFrom(watches);
        watched = watches.list();
      }
      return answered;
    } catch (KafkaException | CompletionException e) {
      throw ClusterException.of(instance.cluster(), e);
    }
  }

  /** Ends the outputs, and saves what a retry needs. Returns the summary of this run alone. */
  private List<String> finish(Instance instance, Summary summary) throws IOException {
    if (retry != null) {
      retry.carryOver(outputs);
    }
    outputs.finish();
    List<String> lines = new ArrayList<>(summary.lines());
    if (retry != null) {
      lines.addAll(retry.countEarlier(outputs.tally()));
      try {
        retry.save(instance, outputs.tally());
      } catch (KafkaException e) {
        throw ClusterException.of(instance.cluster(), e);
      }
    }
    return lines;
  }

  private List<Channel> topics() {
    return memory == null
        ? List.of(Channel.RESULTS, Channel.FAILURES, Channel.DONE)
        : List.of(Channel.RESULTS, Channel.FAILURES, Channel.DONE, Channel.CHANGES);
  }

  /** A stopped run can go on later, unless its input was a pipe. */
  private void endOutputs(boolean answered) {
    boolean pipe = plan.inputs().hasPipe();
    if (!answered && pipe) {
      outputs.abandon();
    } else if (!answered) {
      outputs.pause();
    }
    if (state != null && (answered || pipe)) {
      resumable = false;
      state.forget();
      outputs.tidy();
    }
  }

  private Outcome outcome(boolean answered, Summary summary, List<String> lines) {
    Tally tally = outputs.tally();
    List<String> report = new ArrayList<>(lines);
    if (memory != null) {
      report.addAll(summary.changeLines());
    }
    Ending ending = resumable ? Ending.PAUSED : Ending.STOPPED;
    if (answered) {
      List<String> faults = new ArrayList<>(WatchStatus.warnings(watched));
      faults.addAll(summary.faults(plan.minFills(), expected));
      report.addAll(faults);
      report.addAll(RunRepair.lines(settings, plan, watched, expected, tally));
      boolean sound = faults.isEmpty() && tally.isComplete() && tally.count(Tally.MISFITS) == 0;
      ending = sound ? Ending.COMPLETE : Ending.FLAWED;
    }
    return new Outcome(ending, tally, List.copyOf(report), plan.inputs().changed());
  }

  /** Stops the engine and the broker, and deletes their data unless the run can be resumed. */
  @Override
  public void close() {
    try {
      engineParts.close();
    } finally {
      closeBeforeExit();
    }
  }

  /**
   * As {@link #close}, but leaves the threads to end with the process, which saves seconds. Their
   * data is either deleted or good after a kill -9.
   */
  public void closeBeforeExit() {
    try (files) {
      if (folder != null && resumable) {
        new UnsyncedData(folder).sync();
      } else if (folder != null) {
        TemporaryFolders.delete(state == null ? folder : state.dir());
      }
    }
  }
}
