package dev.weir.output.format;

import java.util.Locale;

/** How results are written to a file or to standard output. */
public enum OutputFormat {
  JSONL,
  CSV,
  /** CSV for programs: without the apostrophes and the byte order mark that spreadsheets need. */
  CSV_RAW,
  MAP,
  /** The only one that is not text. */
  PARQUET;

  public boolean isCsv() {
    return this == CSV || this == CSV_RAW;
  }

  /** The name that users type. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
