package dev.weir.app.jobs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.ClusterException;
import dev.weir.app.client.Client;
import dev.weir.event.Control;
import dev.weir.kafka.client.Answer;
import dev.weir.kafka.client.Receiver;
import dev.weir.kafka.client.Status;
import dev.weir.output.Outputs;
import dev.weir.output.format.Columns;
import dev.weir.output.format.OutputFormat;
import dev.weir.output.report.ExpectedFields;
import dev.weir.output.report.Summary;
import dev.weir.output.terminal.Terminal;
import dev.weir.recipe.query.Query;
import dev.weir.stage.admit.ClientHeaders;
import dev.weir.stage.job.outgoing.OutgoingRecord.Channel;
import java.io.OutputStream;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Waits for the answers to the events that one command sends, and counts them as a run does. It
 * knows them by a header, so other events with the same id do not matter. For one thread.
 */
public final class AnswerWait implements AutoCloseable {
  private static final Duration POLL = Duration.ofMillis(250);
  private static final Duration QUIET = Duration.ofSeconds(5);

  private final String prefix = UUID.randomUUID() + ".";
  private final BitSet open = new BitSet();
  private final Client client;
  private final Terminal terminal;
  private final Receiver receiver;
  private final Outputs outputs;
  private final Summary summary;
  private int events;
  private @Nullable String told;

  /** The id of the latest event, whose job says why nothing comes. */
  private @Nullable String latestId;

  /** How the events went, with the summary as lines for people. */
  public record Outcome(boolean complete, List<String> report) {}

  /** Make it before the first event is sent. */
  AnswerWait(Client client, Terminal terminal) {
    this.client = client;
    this.terminal = terminal;
    var unwritten =
        new Outputs.Options(OutputFormat.JSONL, new Columns(null, List.of()), null, null);
    outputs = new Outputs(unwritten, OutputStream.nullOutputStream(), terminal, null);
    summary = new Summary(outputs.tally());
    receiver = new Receiver(client.cluster, client.names);
    receiver.skipToEnd();
  }

  /** The headers for the next event. A control and a schedule get no answer. */
  Map<String, String> expect(ObjectNode event) {
    if (Control.isOne(event) || event.path("watch").hasNonNull("every")) {
      return Map.of();
    }
    latestId = event.hasNonNull("id") ? event.get("id").asText() : latestId;
    open.set(events);
    return Map.of(ClientHeaders.REPLY, prefix + events++);
  }

  /** Each field of the queries is expected to match somewhere. */
  Outcome await(List<Query> queries) {
    ExpectedFields expected = new ExpectedFields(queries);
    long heardAt = System.nanoTime();
    while (!open.isEmpty()) {
      if (receiver.pollAnswers(POLL, answer -> take(answer, expected))) {
        heardAt = System.nanoTime();
      } else if (System.nanoTime() - heardAt > QUIET.toNanos()) {
        tellWhy();
        heardAt = System.nanoTime();
      }
    }
    // A closing record may be read before the results that it counts.
    receiver.drainAnswers(answer -> take(answer, expected), () -> {});
    List<String> faults = summary.faults(List.of(), expected);
    List<String> report =
        Stream.concat(summary.linesWithoutMemory().stream(), faults.stream()).toList();
    return new Outcome(faults.isEmpty() && outputs.tally().isComplete(), report);
  }

  private void take(Answer answer, ExpectedFields expected) {
    String reply = answer.reply();
    if (!reply.startsWith(prefix)) {
      return;
    }
    outputs.accept(answer.channel(), answer.json());
    if (answer.channel() == Channel.RESULTS) {
      expected.count(answer.json(), outputs.tally());
    }
    if (answer.channel() == Channel.DONE || !reply.endsWith(ClientHeaders.MANY)) {
      open.clear(
          Integer.parseInt(reply.substring(prefix.length()).replace(ClientHeaders.MANY, "")));
    }
  }

  private void tellWhy() {
    String why;
    try {
      why = why();
    } catch (ClusterException e) {
      why = e.getMessage() + "; still waiting for the answers";
    }
    if (why != null && !why.equals(told)) {
      terminal.line("weir: " + why);
    }
    told = why;
  }

  private @Nullable String why() {
    Status service = client.status();
    if (service.instances() == 0) {
      return "no instance of the service is running; waiting for one";
    }
    JobStatus job = latestId == null ? null : new Jobs(client).status(latestId);
    if (job != null && !job.waitingFor().isEmpty()) {
      return "still waiting. " + job.waitingFor().get(0).message();
    }
    return service.summary().paused().isEmpty()
        ? null
        : "still waiting; weir status lists the paused hosts";
  }

  @Override
  public void close() {
    receiver.close();
    outputs.close();
  }
}
