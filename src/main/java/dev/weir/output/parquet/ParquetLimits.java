package dev.weir.output.parquet;

import dev.weir.input.InputException;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.ValueType;
import java.util.List;
import java.util.stream.Stream;

/** How wide and deep a file's rows may be. Each column has buffers of its own in memory. */
public final class ParquetLimits {
  /** For fields and kept values together. Each field of a nested record is a column. */
  static final int COLUMNS = 1000;

  /** The levels of lists and records within one column. */
  static final int DEPTH = 20;

  /** The longest name that becomes a column's, where the results decide. */
  static final int NAME = 1000;

  private ParquetLimits() {}

  /**
   * Checks what a recipe declares, before any work is done.
   *
   * @throws InputException if that is beyond the limits
   */
  public static void check(ResultType type) {
    Stream<ValueType> fields =
        type.value() instanceof ValueType.Fields record
            ? record.fields().values().stream()
            : Stream.of(type.value());
    List<ValueType> all = Stream.concat(fields, type.keep().values().stream()).toList();
    int columns = all.stream().mapToInt(ParquetLimits::columns).sum();
    int depth = all.stream().mapToInt(ParquetLimits::depth).max().orElse(0);
    if (columns > COLUMNS) {
      throw new InputException(
          "the fields and kept values need %s columns, and Weir writes at most %s to Parquet; take fewer, or write JSON Lines"
              .formatted(columns, COLUMNS));
    } else if (depth > DEPTH) {
      throw new InputException(
          "a field has %s levels of lists and records, and Weir writes at most %s to Parquet; flatten it, or write JSON Lines"
              .formatted(depth, DEPTH));
    }
  }

  static int columns(ValueType type) {
    if (type instanceof ValueType.Fields record) {
      return record.fields().values().stream().mapToInt(ParquetLimits::columns).sum();
    }
    return type instanceof ValueType.ListOf list ? columns(list.item()) : 1;
  }

  private static int depth(ValueType type) {
    if (type instanceof ValueType.Fields record) {
      return 1 + record.fields().values().stream().mapToInt(ParquetLimits::depth).max().orElse(0);
    }
    return type instanceof ValueType.ListOf list ? 1 + depth(list.item()) : 0;
  }
}
