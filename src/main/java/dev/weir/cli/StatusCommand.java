package dev.weir.cli;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.FormatMethod;
import dev.weir.app.client.Client;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.event.Json;
import dev.weir.kafka.client.Progress;
import dev.weir.kafka.client.Status;
import dev.weir.output.report.Summary;
import dev.weir.output.terminal.Terminal;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.stage.watch.WatchStatus;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows a deployment's backlog, or one id's progress. */
@Command(
    name = "status",
    description =
        "Shows the lag, the oldest waiting event's age, the busiest hosts and the watches; or the progress of one id.",
    footer = {
      "%nExamples:",
      "  weir status --bootstrap kafka:9092 --json",
      "  weir status catalog"
    })
final class StatusCommand implements Callable<Integer> {
  @Parameters(paramLabel = "ID", arity = "0..1", description = "The id that events were given.")
  @Nullable String id;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Mixin ClusterOptions target;

  @Override
  public Integer call() {
    Client client = new Client(target.settings());
    if (id != null) {
      return show(id, client.progress(id));
    }
    Status status = client.status();
    List<WatchStatus> watches = client.watches();
    ObjectNode object = toJson(status);
    if (json && !watches.isEmpty()) {
      object.set("watches", WatchList.toJson(watches));
    }
    print(json ? object.toString() : toText(status) + WatchList.toText(watches));
    return 0;
  }

  private int show(String asked, Progress progress) {
    print(
        json
            ? Json.object()
                .put("id", asked)
                .put("events", progress.events())
                .put("pagesWaiting", progress.pagesWaiting())
                .put("results", progress.results())
                .put("failures", progress.failures())
                .toString()
            : format(
                "Events:         %,d%nPages waiting:  %,d%nResults:        %,d%nFailures:       %,d",
                progress.events(),
                progress.pagesWaiting(),
                progress.results(),
                progress.failures()));
    if (progress.isUnknown()) {
      Terminal.STDERR.line("weir: nothing in Kafka has the id " + asked);
    }
    return progress.isUnknown() ? 1 : 0;
  }

  /** Producers and pages choose the ids and names in it, which must not steer a terminal. */
  private void print(String text) {
    System.out.println(json ? Terminal.plainJson(text) : Terminal.plainLines(text));
  }

  private static ObjectNode toJson(Status status) {
    ObjectNode out =
        Json.object()
            .put("lag", status.lag())
            .put("oldestAgeSeconds", ageSeconds(status))
            .put("instances", status.instances())
            .put("queued", status.summary().waiting());
    ArrayNode hosts = out.putArray("hosts");
    for (QueueSummary.Host host : status.summary().busiest()) {
      hosts
          .addObject()
          .put("host", name(host))
          .put("queued", host.waiting())
          .put("why", host.why().json());
    }
    return out;
  }

  private static String toText(Status status) {
    Long age = ageSeconds(status);
    StringBuilder text = new StringBuilder();
    text.append(format("Lag:        %,d unanswered%n", status.lag()))
        .append(format("Oldest:     %s%n", age == null ? "none waiting" : Summary.time(age)))
        .append(format("Instances:  %d", status.instances()));
    if (!status.summary().busiest().isEmpty()) {
      text.append(format("%n%n%12s  %-32s %s", "QUEUED", "HOST", "LIMITED BY"));
      for (QueueSummary.Host host : status.summary().busiest()) {
        text.append(format("%n%,12d  %-32s %s", host.waiting(), name(host), host.why().cause()));
      }
    }
    return text.toString();
  }

  private static String name(QueueSummary.Host host) {
    return host.why() == WaitReason.STEPS ? "(steps)" : host.name();
  }

  private static @Nullable Long ageSeconds(Status status) {
    long oldest = status.summary().oldest();
    return oldest == Long.MAX_VALUE
        ? null
        : Math.max(0, System.currentTimeMillis() - oldest) / 1000;
  }

  @FormatMethod
  private static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }
}
