package dev.weir.output.parquet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.output.rerun.RetriedFailures;
import dev.weir.output.rerun.RetryMerge;
import dev.weir.recipe.type.Row;
import dev.weir.recipe.type.RowType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.commons.io.function.Uncheck;

/**
 * A Parquet file of results. Its columns must be known before its first row, and it cannot grow
 * once it is written. So it is made from results that can be read more than once: first to choose
 * the columns, and then to write the rows. Any method may also throw {@code UncheckedIOException}.
 */
public record ParquetFile(Path path) {
  /** Results that can be read again and again. The reader may change what it is given. */
  public interface Results {
    void each(Consumer<ObjectNode> reader) throws IOException;
  }

  /** How many rows it has, whichever program wrote it. */
  public long rows() throws IOException {
    try (ParquetRowReader reader = new ParquetRowReader(path)) {
      return reader.count();
    }
  }

  /** Throws unless the file is as Weir wrote it, which {@link #merge} needs. */
  public void checkOwn() throws IOException {
    type();
  }

  /**
   * Writes the file anew.
   *
   * @return how many results had data that fits no column
   */
  public long write(Results results, ParquetColumns expected) throws IOException {
    Results fresh = withFields(results);
    ColumnSurvey survey = new ColumnSurvey(expected, null);
    fresh.each(survey::note);
    RowType type = new RowType(survey.type());
    try (ParquetRowWriter out = new ParquetRowWriter(path, type)) {
      long misfits = copy(fresh, new ResultRows(type), row -> true, out);
      out.finish();
      return misfits;
    }
  }

  /**
   * Writes this file's rows and then the {@code added} results to another file, as {@link
   * RetryMerge} decides. Columns are added or widened as those results need.
   *
   * @return how many of the added results had data that fits no column
   */
  public long merge(Results added, ParquetColumns expected, RetriedFailures retried, Path both)
      throws IOException {
    Results earlier = this::each;
    Results fresh = withFields(added);
    ColumnSurvey survey = new ColumnSurvey(expected, type().results());
    earlier.each(survey::note);
    fresh.each(survey::note);
    RowType type = new RowType(survey.type());
    ResultRows rows = new ResultRows(type);

    RetryMerge merge = new RetryMerge(retried);
    earlier.each(result -> merge.noteEarlier(rows.compared(rows.row(result))));
    fresh.each(result -> merge.noteFresh(rows.compared(rows.row(result))));
    try (ParquetRowWriter out = new ParquetRowWriter(both, type)) {
      copy(earlier, rows, row -> !merge.isOutdated(rows.compared(row)), out);
      long misfits = copy(fresh, rows, row -> !merge.isInBoth(rows.compared(row)), out);
      out.finish();
      return misfits;
    }
  }

  /** Passes on each row as a result, whose value has a field for every column. */
  public void each(Consumer<ObjectNode> reader) throws IOException {
    try (ParquetRowReader file = new ParquetRowReader(path)) {
      ResultRows rows = new ResultRows(file.type());
      file.each(row -> reader.accept(rows.result(row)));
    }
  }

  private RowType type() throws IOException {
    try (ParquetRowReader reader = new ParquetRowReader(path)) {
      return reader.type();
    }
  }

  private static Results withFields(Results results) {
    return reader -> results.each(result -> reader.accept(ResultRows.withFields(result)));
  }

  /** Writes the wanted rows, and counts those that have more problems than their results. */
  private static long copy(
      Results results, ResultRows rows, Predicate<Row> wanted, ParquetRowWriter out)
      throws IOException {
    AtomicLong misfits = new AtomicLong();
    results.each(
        result -> {
          Row row = rows.row(result);
          if (wanted.test(row)) {
            if (row.cells().path(RowType.PROBLEMS).size() > result.path("problems").size()) {
              misfits.incrementAndGet();
            }
            Uncheck.run(() -> out.write(row));
          }
        });
    return misfits.get();
  }
}
