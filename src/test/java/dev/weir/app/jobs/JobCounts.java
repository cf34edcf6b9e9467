package dev.weir.app.jobs;

import dev.weir.app.client.Client;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.kafka.topology.TopicNames;

/** The counts that tests compare. */
public record JobCounts(long events, long pagesWaiting, long results, long failures) {
  public static JobCounts read(Cluster cluster, String name, String id) {
    try (Client client = new Client(cluster, new TopicNames(name))) {
      JobStatus job = new Jobs(client).status(id);
      return job == null
          ? new JobCounts(0, 0, 0, 0)
          : new JobCounts(job.events(), job.pagesWaiting(), job.results(), job.failures());
    }
  }
}
