package dev.weir.cli;

import dev.weir.service.Cluster;

/** A fault of the cluster or of the engine on it, in the operator's words. */
final class ClusterException extends RuntimeException {
  ClusterException(Cluster cluster, Throwable cause) {
    this(cluster.explain(cause), cause);
  }

  ClusterException(String message, Throwable cause) {
    super(message, cause);
    Logs.fault(cause);
  }
}
