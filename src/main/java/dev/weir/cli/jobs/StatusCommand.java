package dev.weir.cli.jobs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.app.client.Client;
import dev.weir.app.jobs.JobStatus;
import dev.weir.app.jobs.Jobs;
import dev.weir.app.jobs.ServiceJson;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.kafka.client.Status;
import dev.weir.output.report.Summary;
import dev.weir.output.terminal.Terminal;
import dev.weir.stage.frontier.queue.QueueSummary;
import dev.weir.stage.watch.WatchStatus;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Shows a deployment's backlog, or one job. */
@Command(
    name = "status",
    description =
        "Shows the lag, the oldest waiting event's age, the busiest hosts and the watches; or the state of one job.",
    footer = {
      "%nExamples:",
      "  weir status --bootstrap kafka:9092 --json",
      "  weir status catalog"
    })
public final class StatusCommand implements Callable<Integer> {
  @Parameters(paramLabel = "ID", arity = "0..1", description = "The id that events were given.")
  @Nullable String id;

  @Option(names = "--json", description = "Print one JSON object.")
  boolean json;

  @Mixin ClusterOptions target;

  @Override
  public Integer call() {
    try (Client client = new Client(target.settings())) {
      return id == null ? showService(client) : showJob(client, Jobs.checkId(id, "ID"));
    }
  }

  private int showService(Client client) {
    Status status = client.status();
    List<WatchStatus> watches = client.watches();
    ObjectNode object = ServiceJson.status(status);
    if (!watches.isEmpty()) {
      object.set("watches", ServiceJson.watches(watches));
    }
    JobText.print(json, object, toText(status) + WatchList.toText(watches));
    return 0;
  }

  private int showJob(Client client, String asked) {
    JobStatus job = new Jobs(client).status(asked);
    if (job == null) {
      Terminal.STDERR.line("weir: " + JobText.unknown(asked));
      return 1;
    }
    JobText.print(json, job.toJson(), JobText.of(job));
    return 0;
  }

  private static String toText(Status status) {
    Long age = status.oldestAgeSeconds();
    StringBuilder text = new StringBuilder();
    text.append(JobText.format("Lag:        %,d unanswered%n", status.lag()))
        .append(
            JobText.format("Oldest:     %s%n", age == null ? "none waiting" : Summary.time(age)))
        .append(JobText.format("Instances:  %d", status.instances()));
    if (status.hosts().isEmpty() && status.lag() > 0 && status.instances() > 0) {
      text.append(
          JobText.format(
              "%n%nNo host has a queue. weir jobs shows what each job waits for, such as a pause."));
    } else if (!status.hosts().isEmpty()) {
      text.append(JobText.format("%n%n%12s  %-32s %s", "QUEUED", "HOST", "LIMITED BY"));
      for (QueueSummary.Host host : status.hosts()) {
        text.append(
            JobText.format("%n%,12d  %-32s %s", host.waiting(), host.name(), host.why().cause()));
      }
    }
    return text.toString();
  }
}
