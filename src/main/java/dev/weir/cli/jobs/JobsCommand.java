package dev.weir.cli.jobs;

import dev.weir.app.client.Client;
import dev.weir.app.jobs.JobStatus;
import dev.weir.app.jobs.Jobs;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Lists the recent jobs. */
@Command(
    name = "jobs",
    description = "Lists the jobs that have changed last. A job is all events with one id.",
    footer = {"%nExample:", "  weir jobs --bootstrap kafka:9092"})
public final class JobsCommand implements Callable<Integer> {
  @Option(names = "--limit", paramLabel = "N", description = "List so many at most. Default: 50.")
  int limit = Jobs.LISTED;

  @Option(names = "--json", description = "Print one JSON list.")
  boolean json;

  @Mixin ClusterOptions target;

  @Override
  public Integer call() {
    InputException.require(
        limit >= 1 && limit <= Jobs.MOST_LISTED, "--limit must be from 1 to " + Jobs.MOST_LISTED);
    try (Client client = new Client(target.settings())) {
      List<JobStatus> jobs = new Jobs(client).recent(limit);
      String text =
          jobs.isEmpty()
              ? "There are no jobs. weir send --batch ID starts one."
              : JobText.table(jobs);
      JobText.print(json, Json.array().addAll(jobs.stream().map(JobStatus::toJson).toList()), text);
    }
    return 0;
  }
}
