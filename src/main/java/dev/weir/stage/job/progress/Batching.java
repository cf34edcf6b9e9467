package dev.weir.stage.job.progress;

import org.jspecify.annotations.Nullable;

/**
 * Which events share a {@link BatchRecord}.
 *
 * @param firstPosition is added to the positions of new jobs, so that they differ from those that a
 *     run has restored for its retry
 */
public record Batching(Scope scope, long firstPosition) {
  /** The batch of all events of a run. */
  public static final String RUN = "\0run";

  public static final Batching NONE = new Batching(Scope.NONE, 0);
  public static final Batching BY_ID = new Batching(Scope.ID, 0);

  /** What a batch is made of. */
  public enum Scope {
    NONE,
    /** The events with one id, if their producer has chosen that. */
    ID,
    RUN
  }

  /** The batch of an event, or null. With {@code chosen}, the id is not one that Weir made up. */
  public @Nullable String of(String id, boolean chosen) {
    return scope == Scope.RUN ? RUN : scope == Scope.ID && chosen ? id : null;
  }
}
