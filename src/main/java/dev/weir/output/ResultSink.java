package dev.weir.output;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.nio.file.Path;
import java.util.function.Supplier;

/**
 * Takes the results for one {@code Destination}, and keeps the checkpoint that says how far they
 * go. A file's checkpoint is in the run's folder, and a table's is in its database.
 */
interface ResultSink extends AutoCloseable {

  /** The checkpoint that this process goes on from. It is empty after a fresh start. */
  Checkpoint restored();

  /** {@code matched} says whether the result has a value, and may replace an earlier run's. */
  void result(byte[] json, boolean matched);

  default void failure(JsonNode failure) {}

  default void done(JsonNode done) {}

  /** Passes on what can be passed on without a checkpoint. */
  default void flush() {}

  /** Whether results wait in memory for a first one with a value, so that none can be saved. */
  default boolean isWaiting() {
    return false;
  }

  /** Whether so many results are in memory that a checkpoint should come before its time. */
  default boolean isFull() {
    return false;
  }

  /**
   * Makes the results so far durable, together with a checkpoint.
   *
   * @param progress asked for after the results are written, since that can add to the tally
   */
  void save(Supplier<Checkpoint> progress);

  /** Ends the output. */
  void finish();

  /** In place of {@link #finish}, leaves the output fit to be read until the run is resumed. */
  default void pause() {
    finish();
  }

  /** After {@link #finish}, makes the changes that no checkpoint would survive. */
  default void tidy(Path scratchFolder) {}

  @Override
  void close();

  /**
   * How far a command has come.
   *
   * @param outputs the tally, and the lengths of the files
   * @param position the reader's place in the topics
   */
  record Checkpoint(ObjectNode outputs, ObjectNode position) {
    public static Checkpoint of(JsonNode outputs, JsonNode position) {
      return new Checkpoint(
          outputs instanceof ObjectNode object ? object : Json.object(),
          position instanceof ObjectNode object ? object : Json.object());
    }
  }
}
