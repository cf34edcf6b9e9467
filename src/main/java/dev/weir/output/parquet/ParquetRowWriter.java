package dev.weir.output.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import dev.weir.recipe.type.Row;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows to one file, in about 50 MB of memory. A file is a series of <em>row groups</em>,
 * each of which is compressed in memory and then written column by column. The footer, which comes
 * last, lists every column of every group.
 *
 * <p>This class ends the groups itself. The library's {@code ParquetWriter} looks only at their
 * compressed size, so one group could hold more text than a reader has memory for.
 */
final class ParquetRowWriter implements Closeable {
  /** The footer's key for the {@code ResultType} of the rows, and the version of that entry. */
  static final String TYPE_KEY = "weir.type";

  static final int VERSION = 1;

  private static final int GROUP_ROWS = 250_000;
  private static final int GROUP_BYTES = 128 << 20;
  private static final int GROUP_COMPRESSED_BYTES = 32 << 20;

  /** All columns share this for the pages that they are still filling. */
  private static final int OPEN_PAGE_BYTES = 16 << 20;

  /** The footer needs about 1 KB for each column of each group, and gets a quarter of the heap. */
  private static final int HEAP_PER_FOOTER_ENTRY = 4096;

  private final RowType rows;
  private final ValueType.Fields record;
  private final MessageType schema;
  private final int columns;
  private final ParquetProperties properties;
  private final ParquetFileWriter file;
  private @Nullable RowGroup group;
  private long footerEntries;

  ParquetRowWriter(Path path, RowType rows) throws IOException {
    this.rows = rows;
    record = ParquetSchema.record(rows);
    schema = ParquetSchema.of(record);
    columns = ParquetLimits.columns(record);
    properties = properties(record, Math.min(1 << 20, OPEN_PAGE_BYTES / columns));
    file =
        new ParquetFileWriter(
            new LocalOutputFile(path),
            schema,
            ParquetFileWriter.Mode.OVERWRITE,
            GROUP_BYTES,
            0,
            null,
            properties);
    file.start();
  }

  /**
   * Dictionaries, and the least and greatest of a column's texts, would keep values of any size in
   * memory. The library by default also lets 100 rows or more pass before it looks at a page's
   * size.
   */
  private static ParquetProperties properties(ValueType.Fields record, int pageBytes) {
    ParquetProperties.Builder properties =
        ParquetProperties.builder()
            .withPageSize(pageBytes)
            .withMinRowCountForPageSizeCheck(1)
            .withMaxRowCountForPageSizeCheck(1)
            .withDictionaryEncoding(false)
            .withSizeStatisticsEnabled(false)
            .withStatisticsEnabled(false);
    record
        .fields()
        .forEach(
            (name, type) -> {
              boolean small = type instanceof Scalar && type != Scalar.TEXT && type != Scalar.JSON;
              // The library would take a name with a dot for the path of a nested field.
              if (small && !name.contains(".")) {
                properties.withStatisticsEnabled(name, true);
              }
            });
    return properties.build();
  }

  void write(Row row) throws IOException {
    if (group == null) {
      group = new RowGroup();
    }
    // The cells are this writer's from here on, which saves a copy of each row.
    row.cells().set(RowType.OTHER_KEEP, row.otherKeep().isEmpty() ? null : row.otherKeep());
    group.add(row.cells());
    if (group.isFull()) {
      endGroup();
    }
  }

  private void endGroup() throws IOException {
    if (group == null) {
      return;
    }
    footerEntries += columns;
    long heap = Runtime.getRuntime().maxMemory();
    if (footerEntries > heap / HEAP_PER_FOOTER_ENTRY) {
      throw new IOException(
          "a Parquet file of this size with %s columns needs more than %s MB of memory; give more, as with JAVA_OPTS=-Xmx%sm"
              .formatted(columns, heap >> 20, 4 * (heap >> 20)));
    }
    group.writeOut();
    group = null;
  }

  /** Writes the footer, without which the file cannot be read. */
  void finish() throws IOException {
    endGroup();
    ObjectNode type = Json.object().put("version", VERSION).setAll(rows.results().toJson());
    file.end(Map.of(TYPE_KEY, type.toString()));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private final class RowGroup {
    private final ColumnChunkPageWriteStore pages =
        ColumnChunkPageWriteStore.builder()
            .withSchema(schema)
            .withCompressorProvider(column -> new ZstdPages())
            .withAllocator(properties.getAllocator())
            .withColumnIndexTruncateLength(properties.getColumnIndexTruncateLength())
            .withPageWriteChecksumEnabled(true)
            .build();
    private final ColumnWriteStore store = properties.newColumnWriteStore(schema, pages);
    private final RecordWriter records =
        new RecordWriter(
            record, schema, new ColumnIOFactory().getColumnIO(schema).getRecordWriter(store));
    private int count;

    void add(JsonNode row) {
      records.write(row);
      count++;
    }

    boolean isFull() {
      return count == GROUP_ROWS
          || records.bytes() >= GROUP_BYTES
          || (records.bytes() >= GROUP_COMPRESSED_BYTES
              && store.getBufferedSize() >= GROUP_COMPRESSED_BYTES);
    }

    void writeOut() throws IOException {
      try (pages;
          store) {
        records.flush();
        file.startBlock(count);
        store.flush();
        pages.flushToFileWriter(file);
        file.endBlock();
      }
    }
  }
}
