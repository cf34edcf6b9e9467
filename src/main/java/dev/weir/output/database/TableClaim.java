package dev.weir.output.database;

import static java.util.Objects.requireNonNullElse;

import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.output.database.TableMetadata.Maker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A command's request to write to a table. It is refused if the table belongs to another command.
 *
 * @param start what a run expects to find; always {@code NEW} for a tail, which goes on by itself
 */
public record TableClaim(Owner owner, Start start) {
  /**
   * The command that fills a table. Its stored position means nothing to any other.
   *
   * @param tail true for {@code tail}, and false for {@code run}
   * @param source what a tail reads, in words for the user; or the random id of a run
   */
  public record Owner(boolean tail, String source) {}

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
   * @param maker who made the table that is there now, or null if there is none
   * @throws InputException if the table cannot take this command's results
   */
  TableMetadata grant(@Nullable TableMetadata found, @Nullable Maker maker, TableTarget target) {
    String key = requireNonNullElse(target.key(), "");
    boolean own = found != null && found.owner().equals(owner);
    if (start == Start.RESUMED && !own) {
      throw new InputException(
          target.name() + " was dropped or written by another command since; use --restart");
    }
    if (found == null || (found.maker() == null && !own && !hasTailPosition(found))) {
      return new TableMetadata(owner, maker, key, null, List.of(), false, Json.object());
    }
    boolean weirs = maker != null && maker != Maker.USER;
    boolean sameKey = found.key().equals(key);
    ResultField keyField = sameKey ? found.keyField() : null;
    List<SqlColumn> columns = sameKey ? found.columns() : List.of();
    if (!sameKey && weirs) {
      throw new InputException(
          "%s was made %s; give the same, choose another --table, or drop the table"
              .formatted(
                  target.name(),
                  found.key().isEmpty() ? "without --key" : "with --key " + found.key()));
    } else if (own) {
      return new TableMetadata(
          owner, maker, key, keyField, columns, found.stale(), found.checkpoint());
    } else if (found.owner().tail()) {
      throw new InputException(
          "%s is filled by a tail of %s; choose another --table, or %s"
              .formatted(
                  target.name(),
                  found.owner().source(),
                  weirs ? "drop the table" : "delete its row of weir_tables"));
    } else if (start == Start.ONLY_IF_ABSENT) {
      throw new InputException(
          "nothing to resume: %s exists, and no interrupted run belongs to it here; leave out --resume for a new run"
              .formatted(target.name()));
    }
    boolean replaces = weirs && !owner.tail() && key.isEmpty() && !target.appends();
    return new TableMetadata(owner, maker, key, keyField, columns, replaces, Json.object());
  }

  /** A tail that has had no result yet has no table, but it has a place to go on from. */
  private static boolean hasTailPosition(TableMetadata metadata) {
    return metadata.owner().tail() && !metadata.checkpoint().isEmpty();
  }
}
