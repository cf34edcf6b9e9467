package dev.weir.cli.output;

import com.fasterxml.jackson.databind.JsonNode;

/** One {@link Format}, writing to a sink. */
interface Layout {
  void result(byte[] json);

  default void failure(JsonNode failure) {}

  default void finish() {}
}
