package dev.weir.cli.output;

import com.fasterxml.jackson.databind.JsonNode;

/** One {@link OutputFormat}, writing to an {@link OutputFile}. */
interface Layout {
  void result(byte[] json);

  default void failure(JsonNode failure) {}

  default void finish() {}
}
