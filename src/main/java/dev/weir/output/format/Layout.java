package dev.weir.output.format;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** One way to write results as text, to an {@code OutputFile}. */
public interface Layout {
  void result(byte[] json);

  default void failure(JsonNode failure) {}

  /** Whether results are held back in memory, so that a checkpoint would not cover them. */
  default boolean isWaiting() {
    return false;
  }

  /** Adds to a checkpoint what a resumed run needs to write on in the same way. */
  default void remember(ObjectNode saved) {}

  default void finish() {}
}
