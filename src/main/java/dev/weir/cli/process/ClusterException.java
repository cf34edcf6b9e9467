package dev.weir.cli.process;

import dev.weir.kafka.cluster.Cluster;

/** A fault of the cluster or of the engine on it, in the operator's words. */
public final class ClusterException extends RuntimeException {
  public ClusterException(Cluster cluster, Throwable cause) {
    this(cluster.explain(cause), cause);
  }

  public ClusterException(String message, Throwable cause) {
    super(message, cause);
    Logs.fault(cause);
  }
}
