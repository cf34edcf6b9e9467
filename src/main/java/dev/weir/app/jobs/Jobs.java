package dev.weir.app.jobs;

import dev.weir.app.ClusterException;
import dev.weir.app.client.Client;
import dev.weir.event.Control;
import dev.weir.event.Event;
import dev.weir.event.Fault;
import dev.weir.kafka.client.BatchReader;
import dev.weir.stage.watch.WatchStatus;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;

/** Shows a service's jobs, and steers them. For any thread. */
public record Jobs(Client client) {
  /** How many jobs a list has, unless the caller says otherwise. */
  public static final int LISTED = 50;

  public static final int MOST_LISTED = 10_000;

  /** A job's state is known only once it is read, so a search by state reads so many. */
  private static final int MOST_SEARCHED = 100_000;

  /** Null if no job has the id. */
  public @Nullable JobStatus status(String id) {
    BatchReader.Found found = find(id);
    return found.record().exists() ? describe(List.of(found)).get(0) : null;
  }

  /** The jobs that have changed last, the latest first. */
  public List<JobStatus> recent(int most) {
    return search("", null, most);
  }

  /**
   * Those of them whose id has this text, in any case, and that are in this state if one is given.
   */
  public List<JobStatus> search(String text, JobStatus.@Nullable State state, int most) {
    String part = text.toLowerCase(Locale.ROOT);
    List<BatchReader.Found> found =
        client.scan(
            scan ->
                new BatchReader(scan, client.names)
                    .recent(
                        state == null ? most : MOST_SEARCHED,
                        id -> id.toLowerCase(Locale.ROOT).contains(part)));
    return describe(
        found.stream()
            .filter(job -> state == null || JobStatus.State.of(job.record()) == state)
            .limit(most)
            .toList());
  }

  /**
   * Sends a control to the service, whether or not a job has its id.
   *
   * @return false if it is known that no job has
   */
  public boolean steer(Control control) {
    boolean known = control.ofHost() || mayExist(control.subject());
    send(control);
    return known;
  }

  /**
   * As {@link #steer}, but sends nothing if no job has the id, or if a retry would find nothing.
   *
   * @return the job as it then stands; null if there is none
   */
  public @Nullable JobStatus steerKnown(Control control) {
    JobStatus job = status(control.subject());
    return job != null && steer(job, control) ? status(control.subject()) : job;
  }

  /** Sends a control for this job, unless it is a retry that would find nothing. Says which. */
  public boolean steer(JobStatus job, Control control) {
    boolean useful = control.verb() != Control.Verb.RETRY || job.retryable(control.reason()) > 0;
    if (useful) {
      send(control);
    }
    return useful;
  }

  private void send(Control control) {
    client.command(control.toJson());
  }

  private boolean mayExist(String id) {
    try {
      return find(id).record().exists();
    } catch (ClusterException e) {
      if (e.getCause() instanceof AuthorizationException) {
        return true; // The user may only write.
      }
      throw e;
    }
  }

  BatchReader.Found find(String id) {
    return client.scan(scan -> new BatchReader(scan, client.names).read(id));
  }

  /** Throws a {@link Fault} for a text that no job can have as its id. */
  public static String checkId(String id, String place) {
    if (id.isEmpty() || id.length() > Event.MAX_ID) {
      throw Fault.invalid(
          place, "an id has at least 1 and at most " + Event.MAX_ID + " characters");
    }
    return id;
  }

  private List<JobStatus> describe(List<BatchReader.Found> jobs) {
    JobWaits waits =
        jobs.stream().allMatch(job -> job.record().isFinished())
            ? null
            : new JobWaits(client.status());
    Map<String, Instant> rounds = new HashMap<>();
    if (jobs.stream().anyMatch(job -> job.record().watched)) {
      for (WatchStatus watch : client.watches()) {
        if (watch.id() != null) {
          rounds.merge(
              watch.id(),
              Instant.ofEpochMilli(watch.nextAt()),
              BinaryOperator.minBy(Instant::compareTo));
        }
      }
    }
    return jobs.stream()
        .map(
            job ->
                JobStatus.of(
                    job,
                    waits == null || job.record().isFinished() ? List.of() : waits.of(job),
                    rounds.get(job.record().batch)))
        .toList();
  }
}
