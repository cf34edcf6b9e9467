package dev.weir.cli.jobs;

import dev.weir.app.client.Client;
import dev.weir.app.jobs.JobStatus;
import dev.weir.app.jobs.Jobs;
import dev.weir.cli.options.ClusterOptions;
import dev.weir.event.Control;
import dev.weir.event.Reason;
import dev.weir.output.terminal.Terminal;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Has a job's open failures loaded again. */
@Command(
    name = "retry",
    description = "Loads again the pages of a job that have failed, and nothing else.",
    footer = {"%nExamples:", "  weir retry catalog", "  weir retry catalog --reason timeout"})
public final class RetryCommand implements Callable<Integer> {
  @Parameters(paramLabel = "ID", description = "The id that the events were given.")
  String id = "";

  @Option(
      names = "--reason",
      paramLabel = "REASON",
      description = "Only the failures with this reason.")
  @Nullable String reason;

  @Mixin ClusterOptions target;

  @Override
  public Integer call() {
    Reason only = reason == null ? null : Reason.of(reason, "--reason");
    try (Client client = new Client(target.settings())) {
      Jobs jobs = new Jobs(client);
      JobStatus job = jobs.status(Jobs.checkId(id, "ID"));
      if (job == null) {
        Terminal.STDERR.line("weir: " + JobText.unknown(id));
        return 1;
      }
      long open = job.failures(only);
      long retried = job.retryable(only);
      if (jobs.steer(job, new Control(Control.Verb.RETRY, id, false, only))) {
        Terminal.STDERR.line(
            JobText.format(
                "Asked to retry %,d of the failures of %s; weir status follows them.",
                retried, id));
      } else if (open == 0) {
        Terminal.STDERR.line(
            id + " has no open failure" + (only == null ? "." : " with that reason."));
      }
      if (open > retried) {
        Terminal.STDERR.line(
            JobText.format(
                "weir: %,d of the failures cannot be retried. No retry takes up those of a watch, of a cancelled job,"
                    + " of an unreadable event, of one item among others or of a page without a check behind the job's own form,"
                    + " or those older than 7 days",
                open - retried));
      }
      return open > 0 && retried == 0 ? 1 : 0;
    }
  }
}
