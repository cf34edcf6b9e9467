package dev.weir.output.database;

import static java.util.Objects.requireNonNullElse;

import dev.weir.event.Json;
import dev.weir.input.InputException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A command's request to write to a table. It is refused if the table belongs to another command.
 *
 * @param start what a run expects to find; always {@code NEW} for a tail, which goes on by itself
 */
public record TableClaim(TableOwner owner, Start start) {
  /** How a run starts. */
  public enum Start {
    NEW,
    /** It goes on from an interrupted run. */
    RESUMED,
    /**
     * It was told to resume and found no interrupted run, so it must not replace a finished one.
     */
    ONLY_IF_ABSENT
  }

  /**
   * The metadata to go on with.
   *
   * @param found the stored metadata; null if there is none, or if its table has been dropped
   * @throws InputException if the table cannot take this command's results
   */
  TableMetadata grant(@Nullable TableMetadata found, TableTarget target) {
    String key = requireNonNullElse(target.key(), "");
    boolean own = found != null && found.owner().equals(owner);
    if (start == Start.RESUMED && !own) {
      throw new InputException(
          target.name() + " was dropped or written by another command since; use --restart");
    }
    if (found == null || (found.columns().isEmpty() && !own && !hasTailPosition(found))) {
      return new TableMetadata(owner, key, null, List.of(), false, Json.object());
    }
    if (!found.key().equals(key) && !found.columns().isEmpty()) {
      throw new InputException(
          "%s was made %s; give the same, choose another --table, or drop the table"
              .formatted(
                  target.name(),
                  found.key().isEmpty() ? "without --key" : "with --key " + found.key()));
    } else if (own) {
      return new TableMetadata(
          owner, key, found.keyField(), found.columns(), found.stale(), found.checkpoint());
    } else if (found.owner().tail()) {
      throw new InputException(
          "%s is filled by a tail of %s; choose another --table, or %s"
              .formatted(
                  target.name(),
                  found.owner().source(),
                  found.columns().isEmpty() ? "delete its row of weir_tables" : "drop the table"));
    } else if (start == Start.ONLY_IF_ABSENT) {
      throw new InputException(
          "nothing to resume: %s exists, and no interrupted run belongs to it here; leave out --resume for a new run"
              .formatted(target.name()));
    }
    boolean replaces = !owner.tail() && key.isEmpty() && !target.appends();
    return new TableMetadata(
        owner, key, found.keyField(), found.columns(), replaces, Json.object());
  }

  /** A tail that has had no result yet has no table, but it has a place to go on from. */
  private static boolean hasTailPosition(TableMetadata metadata) {
    return metadata.owner().tail() && !metadata.checkpoint().isEmpty();
  }
}
