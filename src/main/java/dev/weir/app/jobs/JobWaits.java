package dev.weir.app.jobs;

import dev.weir.app.jobs.JobStatus.Wait;
import dev.weir.kafka.client.BatchReader;
import dev.weir.kafka.client.Status;
import dev.weir.stage.frontier.pace.WaitReason;
import dev.weir.stage.job.StepTask;
import dev.weir.stage.job.WaitingEvent;
import dev.weir.stage.job.progress.BatchRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Says what an unfinished job waits for, from its record and the state of the service. */
final class JobWaits {
  private static final int MOST_QUEUES = 10;

  private final Status service;
  private final Map<String, WaitReason> limits = new HashMap<>();

  JobWaits(Status service) {
    this.service = service;
    service.summary().busiest().forEach(host -> limits.put(host.name(), host.why()));
    service.summary().paused().forEach(host -> limits.put(host, WaitReason.HOST_PAUSED));
  }

  /** Never empty. */
  List<Wait> of(BatchReader.Found found) {
    BatchRecord job = found.record();
    long pages = Math.max(0, job.pages);
    if (job.paused) {
      return List.of(
          new Wait(
              "paused", null, pages + found.unread(), "The job is paused until it is resumed."));
    } else if (service.instances() == 0) {
      return List.of(
          new Wait(
              "no_instance",
              null,
              pages + found.unread(),
              "No instance of the service is running."));
    }
    List<Wait> waits = new ArrayList<>(queues(job));
    long others = pages - waits.stream().mapToLong(Wait::pages).sum();
    if (others > 0) {
      waits.add(
          new Wait("turn", null, others, "Further pages wait for their turns at other hosts."));
    }
    if (found.unread() > 0) {
      String message =
          found.certain()
              ? "The service has yet to read these events."
              : "These events stand behind an open transaction on the input topic.";
      waits.add(new Wait("unread", null, found.unread(), message));
    }
    if (job.retrying > 0) {
      waits.add(
          new Wait(
              "retrying", null, 0, "A retry is putting the failed pages back in their queues."));
    }
    return waits.isEmpty()
        ? List.of(
            new Wait(
                "assembling",
                null,
                0,
                "The service is following links, or putting results together."))
        : waits;
  }

  private List<Wait> queues(BatchRecord job) {
    Map<String, Long> queues = new TreeMap<>();
    job.queues.forEach(
        (queue, pages) -> queues.merge(StepTask.isQueue(queue) ? "" : queue, pages, Long::sum));
    return queues.entrySet().stream()
        .filter(queue -> queue.getValue() > 0)
        .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
        .limit(MOST_QUEUES)
        .map(queue -> queue(queue.getKey(), queue.getValue()))
        .toList();
  }

  private Wait queue(String name, long pages) {
    if (name.isEmpty()) {
      return new Wait(WaitReason.STEPS.json(), null, pages, "The results wait for the steps.");
    } else if (WaitingEvent.isQueue(name)) {
      return new Wait(
          WaitReason.RECIPE.json(),
          null,
          pages,
          "An event waits for " + WaitReason.RECIPE.cause() + ".");
    }
    WaitReason why = limits.get(name);
    if (why == null) {
      return new Wait("turn", name, pages, "The pages wait for their turns at " + name + ".");
    }
    String state =
        switch (why) {
          case HOST_PAUSED -> "paused";
          case OUTAGE -> "down, and Weir waits for it";
          default -> "limited by " + why.cause();
        };
    return new Wait(why.json(), name, pages, name + " is " + state + ".");
  }
}
