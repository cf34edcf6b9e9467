package dev.weir.cli.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.cli.options.OutputOptions;
import dev.weir.cli.options.WorkOptions;
import dev.weir.cli.process.ClusterException;
import dev.weir.cli.process.Exit;
import dev.weir.cli.process.Logs;
import dev.weir.cli.process.OldGeneration;
import dev.weir.cli.process.TemporaryFolders;
import dev.weir.fetch.http.Fetcher;
import dev.weir.input.Entry;
import dev.weir.input.InputException;
import dev.weir.input.RetryEvent;
import dev.weir.input.source.Inputs;
import dev.weir.kafka.broker.EmbeddedBroker;
import dev.weir.kafka.broker.UnsyncedData;
import dev.weir.kafka.client.Receiver;
import dev.weir.kafka.client.WatchTopics;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.engine.DataFolder;
import dev.weir.kafka.engine.Engine;
import dev.weir.kafka.engine.EngineSettings;
import dev.weir.kafka.topology.TopicNames;
import dev.weir.output.Outputs;
import dev.weir.output.file.OutputException;
import dev.weir.output.file.RunState;
import dev.weir.output.report.ExpectedFields;
import dev.weir.output.report.MinFill;
import dev.weir.output.report.ProgressLine;
import dev.weir.output.report.Summary;
import dev.weir.output.terminal.Terminal;
import dev.weir.page.runtime.Meters;
import dev.weir.stage.admit.Defaults;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;

/**
 * One run of the real topology on an embedded broker. Only the engine's stores are closed. The rest
 * ends with the process: its data is either deleted or good after a kill -9, and an orderly stop
 * would add seconds.
 */
public record Run(
    Inputs inputs,
    OptionalLong total,
    NamedHosts hosts,
    Defaults defaults,
    WorkOptions options,
    Outputs outputs,
    List<MinFill> minFills,
    ExpectedFields expected,
    @Nullable RunState state,
    @Nullable RunWatch watch) {

  private static final TopicNames NAMES = new TopicNames("weir");

  /** The run's end is noticed between polls, and it comes soon after a record. */
  private static final Duration BUSY_POLL = Duration.ofMillis(20);

  private static final Duration IDLE_POLL = Duration.ofMillis(250);
  private static final long CHECKPOINT_NANOS = Duration.ofSeconds(2).toNanos();
  private static final int INTERRUPTED = 130;

  /** Records never expire, so a run can resume late. Small segments free the disk sooner. */
  private static final Map<String, String> BROKER =
      Map.of("log.retention.ms", "-1", "log.segment.bytes", "67108864");

  public int call() throws IOException {
    Summary summary = new Summary(outputs.tally());
    CompletableFuture<Boolean> signal = Exit.signal();
    Path folder = state == null ? TemporaryFolders.create() : state.data();
    Exit.onBrokerFailure(folder);
    List<String> warnings = new ArrayList<>();
    boolean complete;
    boolean resumable = state != null;
    try {
      complete = scrape(new DataFolder(folder), signal, warnings);
      if (complete) {
        outputs.finish();
      } else if (inputs.hasPipe()) {
        outputs.abandon();
      } else {
        outputs.pause();
      }
      if (state != null && (complete || inputs.hasPipe())) {
        resumable = false;
        state.forget();
        outputs.tidy();
      }
    } catch (IOException | ClusterException e) {
      if (OutputException.lackOfSpace(e) != null) {
        throw new OutputException(folder.toString(), new IOException(e));
      }
      throw e;
    } finally {
      if (!resumable) {
        Logs.mute();
        Exit.ignoreBroker();
        TemporaryFolders.delete(state == null ? folder : state.dir());
      } else {
        new UnsyncedData(folder).sync();
      }
    }
    summary.print(Terminal.STDERR);
    if (watch != null) {
      summary.printChanges(Terminal.STDERR);
      warnings.forEach(Terminal.STDERR::line);
    }
    if (!complete) {
      Terminal.STDERR.line(
          resumable ? "Interrupted. The same command with --resume goes on." : "Interrupted.");
      return INTERRUPTED;
    }
    int code = summary.judge(minFills, expected, Terminal.STDERR);
    return warnings.isEmpty() ? code : 1;
  }

  /** Returns false on a signal. Adds to {@code warnings} what a watch's rounds could not see. */
  private boolean scrape(DataFolder data, CompletableFuture<Boolean> signal, List<String> warnings)
      throws IOException {
    if (state != null) {
      new UnsyncedData(data.root()).begin();
    }
    CompletableFuture<Fetcher> fetcher = WarmUp.engine(data, options.fetch(data.root()));
    Cluster cluster = new EmbeddedBroker(data.broker(), 0, BROKER).cluster();
    EngineSettings settings =
        new EngineSettings(
            NAMES,
            1,
            options.maxResult(),
            defaults,
            options.work(data.root(), defaults.plugins(), hosts),
            false);
    try {
      Engine engine = new Engine(cluster, settings, data, fetcher.join(), Meters.NONE);
      try {
        Set<String> headers = settings.work().headers().keySet();
        CompletableFuture<Long> fed =
            Feeder.start(inputs, entry -> prepare(entry, headers), cluster, NAMES, engine, watch);
        boolean complete = work(cluster, engine, fed, signal);
        if (complete && watch != null) {
          // No change may be remembered before it is safely written.
          outputs.finish();
          WatchTopics topics = new WatchTopics(cluster, NAMES);
          watch.memory().replaceFrom(topics);
          warnings.addAll(RunWatch.warnings(topics));
        }
        return complete;
      } finally {
        // On a full disk, the last commit must not hide the run's own error.
        Exit.ignoreBroker();
        engine.closeStores();
      }
    } catch (KafkaException e) {
      throw new ClusterException(cluster, e);
    } catch (CompletionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      if (e.getCause() instanceof OutputException output) {
        throw output;
      }
      throw e.getCause() instanceof InputException input ? input : new ClusterException(cluster, e);
    }
  }

  private boolean work(
      Cluster cluster,
      Engine engine,
      CompletableFuture<Long> fed,
      CompletableFuture<Boolean> signal)
      throws IOException {
    Receiver receiver =
        watch == null
            ? new Receiver(cluster, NAMES)
            : new Receiver(
                cluster,
                NAMES,
                List.of(Channel.RESULTS, Channel.FAILURES, Channel.DONE, Channel.CHANGES));
    if (state != null && state.resumed() && !receiver.seek(outputs.position())) {
      throw new InputException(
          "the output or the interrupted run's data has lost records, as after a power cut or a restored backup; use --restart");
    }
    return follow(cluster, engine, receiver, fed, signal);
  }

  private void prepare(Entry entry, Set<String> headers) {
    hosts.add(entry.event());
    if (entry.event() instanceof RetryEvent retry) {
      outputs.retried().add(retry.failure());
      retry.complete(defaults.query(), headers);
    }
  }

  /** Writes outputs until every event is answered, or returns false on a signal. */
  private boolean follow(
      Cluster cluster,
      Engine engine,
      Receiver receiver,
      CompletableFuture<Long> fed,
      CompletableFuture<Boolean> signal) {
    BiConsumer<Channel, byte[]> writer =
        OutputOptions.writer(outputs)
            .andThen(
                (channel, json) -> {
                  if (channel == Channel.RESULTS) {
                    expected.count(json, outputs.tally());
                  }
                });
    long checkpointAt = System.nanoTime();
    ObjectNode saved = null;
    long idlePolls = 0;
    OldGeneration heap = new OldGeneration();
    try (ProgressLine progress = new ProgressLine(Terminal.STDERR)) {
      while (!fed.isDone() || engine.finished() < fed.join()) {
        idlePolls =
            receiver.poll(idlePolls < 5 ? BUSY_POLL : IDLE_POLL, writer) ? 0 : idlePolls + 1;
        outputs.flush();
        heap.trim();
        if (engine.failure().isDone()) {
          throw new ClusterException(cluster, engine.failure().join());
        }
        if (signal.isDone()) {
          outputs.checkpoint(receiver.position());
          return false;
        }
        if (outputs.needsCheckpoint() || System.nanoTime() - checkpointAt > CHECKPOINT_NANOS) {
          saved = checkpoint(receiver, saved);
          checkpointAt = System.nanoTime();
        }
        OptionalLong all = fed.isDone() ? OptionalLong.of(fed.join()) : total;
        progress.update(engine.finished(), all, outputs.tally(), pace(engine.summary()));
      }
      receiver.drain(
          writer,
          () -> {
            if (outputs.needsCheckpoint()) {
              outputs.checkpoint(receiver.position());
            }
          });
      outputs.checkpoint(receiver.position());
      return true;
    }
  }

  /** Records are deleted one checkpoint late, in case a power cut undoes the latest. */
  private @Nullable ObjectNode checkpoint(Receiver receiver, @Nullable ObjectNode before) {
    ObjectNode position = receiver.position();
    if (position.equals(before) || !outputs.checkpoint(position)) {
      return before;
    }
    if (before != null) {
      receiver.deleteBefore(before);
    }
    return position;
  }

  private static @Nullable String pace(QueueSummary queues) {
    if (queues.busiest().isEmpty()) {
      return null;
    }
    QueueSummary.Host host = queues.busiest().get(0);
    if (host.why() == WaitReason.STEPS) {
      return "waiting for " + host.why().cause();
    }
    boolean limited = !List.of(WaitReason.RESPONSES, WaitReason.EXTRACTION).contains(host.why());
    return limited && !host.name().isEmpty()
        ? host.name() + " is limited by " + host.why().cause()
        : null;
  }
}
