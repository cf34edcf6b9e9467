package dev.weir.app.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.input.InputException;
import dev.weir.kafka.client.Receiver;
import dev.weir.output.Destination;
import dev.weir.output.Outputs;
import dev.weir.output.database.DatabaseException;
import dev.weir.output.terminal.Terminal;
import java.time.Duration;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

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

  /** Only a commit makes it short again. */
  private final BackOff backOff = new BackOff();

  /** The fault that the user was last told of, or null while the database works. */
  private @Nullable String outage;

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
    if (!isSame(position, saved)) {
      // The Kafka client passes over records that expire while it reads, and says nothing.
      String loss = receiver.lossSince(saved);
      if (loss != null) {
        acceptOrRefuse(loss, skipLost && receiver.lossSince(position) == null);
      }
      save(position);
    }
  }

  /**
   * Waits until the database works again, and moves the receiver back to the position stored there.
   * That alone says what was written: a commit's answer may have been lost, and a standby that has
   * taken over may lack the last commits.
   *
   * @throws DatabaseException if waiting cannot mend it, or if {@code stop} comes first
   */
  void recover(DatabaseException first, Future<?> stop) {
    DatabaseException fault = first;
    while (fault.mayPass()) {
      if (!String.valueOf(fault.getMessage()).equals(outage)) {
        outage = fault.getMessage();
        notices.line("weir: " + outage + "; trying again until it works, and losing nothing");
      }
      boolean stopped = backOff.waitFor(Duration.ZERO, stop);
      try {
        outputs.reconnect();
      } catch (DatabaseException again) {
        fault = again;
        if (stopped) {
          break;
        }
        continue;
      }
      saved = outputs.position();
      String loss = receiver.lossSince(saved);
      if (loss != null) {
        acceptOrRefuse(loss, skipLost);
      }
      if (isSame(receiver.bookmark(), saved)) {
        endOutage();
      }
      receiver.resume(saved);
      return;
    }
    throw fault;
  }

  /** A number that was read back from JSON may be an int where it was a long. */
  private static boolean isSame(JsonNode position, JsonNode stored) {
    return Json.canonical(position).equals(Json.canonical(stored));
  }

  private void endOutage() {
    if (outage != null) {
      notices.line("Writing to " + table + " again.");
    }
    outage = null;
    backOff.reset();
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
    endOutage();
  }

  private static InputException refusal(String table, String loss) {
    return new InputException(
        "%s may lack results: %s; start again with --skip-lost to go on with what is there"
            .formatted(table, loss));
  }
}
