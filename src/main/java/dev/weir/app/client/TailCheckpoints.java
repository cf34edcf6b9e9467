package dev.weir.app.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.input.InputException;
import dev.weir.kafka.client.Receiver;
import dev.weir.output.Destination;
import dev.weir.output.Outputs;
import dev.weir.output.terminal.Terminal;
import java.time.Duration;

/**
 * Keeps a tail's position in its database table: finds the place to go on from, and commits the
 * rows with each new position. The position names the topics by their ids, because an offset means
 * nothing in a topic that was deleted and made again.
 */
final class TailCheckpoints {
  private static final long INTERVAL_NANOS = Duration.ofMillis(500).toNanos();

  private final Receiver receiver;
  private final Outputs outputs;
  private final String table;
  private final boolean skipLost;
  private final Terminal notices;
  private ObjectNode saved;
  private long savedAt;

  TailCheckpoints(
      Receiver receiver, Outputs outputs, String table, boolean skipLost, Terminal notices) {
    this.notices = notices;
    this.skipLost = skipLost;
    this.receiver = receiver;
    this.outputs = outputs;
    this.table = table;
    saved = outputs.position();
  }

  /** Refuses as {@link #start} would, but before the table is taken from a tail that is running. */
  static void checkAhead(Receiver receiver, Destination.Database database) {
    JsonNode position = database.storedPosition();
    String loss = position.isEmpty() ? null : receiver.lossSince(position);
    if (loss != null) {
      throw refusal(database.target().name(), loss);
    }
  }

  /**
   * Moves the receiver to the stored position. {@code fromEnd} counts only if there is none, so
   * that the same command, given again, misses nothing.
   */
  void start(boolean fromEnd) {
    if (!saved.isEmpty()) {
      String loss = receiver.lossSince(saved);
      if (loss == null) {
        notices.line("Going on from the position stored with " + table + ".");
      } else {
        acceptOrRefuse(loss, skipLost);
      }
      receiver.resume(saved);
    } else if (fromEnd) {
      receiver.skipToEnd();
    }
    save(receiver.bookmark());
  }

  /** Call it between polls. */
  void commitIfDue() {
    if (outputs.needsCheckpoint() || System.nanoTime() - savedAt > INTERVAL_NANOS) {
      commit();
    }
  }

  void commit() {
    ObjectNode position = receiver.bookmark();
    if (!position.equals(saved)) {
      // The Kafka client passes over records that expire while it reads, and says nothing.
      String loss = receiver.lossSince(saved);
      if (loss != null) {
        acceptOrRefuse(loss, skipLost && receiver.lossSince(position) == null);
      }
      save(position);
    }
  }

  private void acceptOrRefuse(String loss, boolean accepted) {
    if (!accepted) {
      throw refusal(table, loss);
    }
    notices.line("weir: " + loss + "; going on with what is there");
  }

  private void save(ObjectNode position) {
    outputs.checkpoint(position);
    saved = position;
    savedAt = System.nanoTime();
  }

  private static InputException refusal(String table, String loss) {
    return new InputException(
        "%s may lack results: %s; start again with --skip-lost to go on with what is there"
            .formatted(table, loss));
  }
}
