package dev.weir.app.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.input.Entry;
import dev.weir.input.InputException;
import dev.weir.kafka.client.WatchTopics;
import dev.weir.output.file.RunState;
import dev.weir.stage.watch.WatchStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The watch of a run. The run's broker starts empty, so the memory is sent to it before the first
 * event, and is saved from it once every change has been written out.
 */
record RunWatch(StateFile memory) {
  /** Refuses what only a service, or only a run with --watch, can answer. */
  static void check(Entry entry, boolean watching) {
    ObjectNode event = entry.event();
    if (event.path("watch").hasNonNull("every")) {
      throw new InputException(
          entry.place() + ": every needs a service; use weir send, or repeat the run from cron");
    } else if (event.has("forget")) {
      throw new InputException(entry.place() + ": use weir forget NAME --state DIR");
    } else if (!watching && event.hasNonNull("watch")) {
      throw new InputException(
          entry.place() + ": the event has a watch; give --watch NAME and --state DIR");
    }
  }

  /** Saves the memory. Returns a line for each list or field that the rounds could not see. */
  List<String> save(WatchTopics topics) {
    memory.replaceFrom(topics);
    return WatchStatus.warnings(topics.list());
  }

  /** Ties the run to the memory, so that resuming it cannot undo what a later run remembered. */
  void claim(@Nullable RunState state) throws IOException {
    if (state == null) {
      memory.claim();
      return;
    }
    Path token = state.dir().resolve("watch-token");
    if (!state.resumed()) {
      Files.writeString(
          token,
          memory.claim(),
          StandardOpenOption.CREATE,
          StandardOpenOption.WRITE,
          StandardOpenOption.SYNC);
    } else if (!Files.exists(token) || !Files.readString(token).equals(memory.owner())) {
      throw new InputException(
          "the interrupted run had another --state, or another command has used it since; use --restart");
    }
  }
}
