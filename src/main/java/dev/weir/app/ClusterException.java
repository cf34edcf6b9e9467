package dev.weir.app;

import dev.weir.input.InputException;
import dev.weir.kafka.cluster.Cluster;
import dev.weir.output.file.OutputException;
import java.util.concurrent.CompletionException;

/** A fault of the cluster or of the engine on it, in the operator's words. */
public final class ClusterException extends RuntimeException {
  public ClusterException(Cluster cluster, Throwable cause) {
    this(cluster.explain(cause), cause);
  }

  public ClusterException(String message, Throwable cause) {
    super(message, cause);
  }

  /** The error to throw for a fault of Kafka or of another thread. Typed errors keep their type. */
  public static RuntimeException of(Cluster cluster, RuntimeException fault) {
    Throwable cause = fault instanceof CompletionException ? fault.getCause() : fault;
    if (cause instanceof Error error) {
      throw error;
    }
    return cause instanceof InputException || cause instanceof OutputException
        ? (RuntimeException) cause
        : new ClusterException(cluster, fault);
  }
}
