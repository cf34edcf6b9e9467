package dev.weir.cli.output;

import java.util.Locale;

/** How results are written. */
public enum OutputFormat {
  JSONL,
  CSV,
  MAP;

  /** The name that users type. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
