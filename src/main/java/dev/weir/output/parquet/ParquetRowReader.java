package dev.weir.output.parquet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.event.Json;
import dev.weir.event.answer.Result;
import dev.weir.recipe.type.ResultType;
import dev.weir.recipe.type.Row;
import dev.weir.recipe.type.RowType;
import dev.weir.recipe.type.ValueType;
import dev.weir.recipe.type.ValueType.Scalar;
import java.io.Closeable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOSupplier;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.LocalInputFile;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;

/** Reads back what {@link ParquetRowWriter} wrote, with one row group in memory at a time. */
final class ParquetRowReader implements Closeable {
  private final ParquetFileReader file;

  /** Reads the footer. That works for any program's Parquet file. */
  ParquetRowReader(Path path) throws IOException {
    ParquetReadOptions options =
        ParquetReadOptions.builder(new PlainParquetConfiguration())
            .withCodecFactory(new ZstdPages())
            .withPageChecksumVerification(true)
            .build();
    file = read(() -> ParquetFileReader.open(new LocalInputFile(path), options));
  }

  /** The library has many unchecked exceptions for bytes that it cannot make sense of. */
  private static <T> T read(IOSupplier<T> reading) throws IOException {
    try {
      return reading.get();
    } catch (RuntimeException e) {
      throw new IOException("it is damaged, or has another format", e);
    }
  }

  long count() {
    return file.getRecordCount();
  }

  /** The type of the rows. It throws unless the file is as Weir wrote it. */
  RowType type() throws IOException {
    String stored = file.getFileMetaData().getKeyValueMetaData().get(ParquetRowWriter.TYPE_KEY);
    if (stored != null) {
      JsonNode json = Json.OWN.readTree(stored);
      if (json.path("version").asInt() != ParquetRowWriter.VERSION) {
        throw new IOException("another version of Weir has written it");
      }
      RowType type = read(() -> new RowType(ResultType.of(json)));
      // A program that rewrites a file may copy the footer's entries.
      if (ParquetSchema.of(ParquetSchema.record(type)).equals(file.getFileMetaData().getSchema())
          && file.getRowGroups().stream()
              .flatMap(group -> group.getColumns().stream())
              .allMatch(column -> column.getCodec() == CompressionCodecName.ZSTD)) {
        return type;
      }
    }
    throw new IOException("another program has written it");
  }

  /** Passes on every row. For one call. */
  void each(Consumer<Row> reader) throws IOException {
    ValueType.Fields record = ParquetSchema.record(type());
    for (int group = 0; group < file.getRowGroups().size(); group++) {
      try (PageReadStore pages = read(file::readNextRowGroup)) {
        MessageType schema = file.getFileMetaData().getSchema();
        RecordReader<Group> records =
            read(
                () ->
                    new ColumnIOFactory()
                        .getColumnIO(schema)
                        .getRecordReader(pages, new GroupRecordConverter(schema)));
        for (long i = 0; i < pages.getRowCount(); i++) {
          ObjectNode cells = read(() -> fields(records.read(), record));
          JsonNode keep = cells.remove(RowType.OTHER_KEEP);
          reader.accept(new Row(cells, keep instanceof ObjectNode kept ? kept : Json.object()));
        }
      }
    }
  }

  private static ObjectNode fields(Group group, ValueType.Fields type) {
    ObjectNode object = Json.object();
    for (Map.Entry<String, ValueType> field : type.fields().entrySet()) {
      object.set(field.getKey(), field(group, object.size(), field.getValue()));
    }
    return object;
  }

  private static JsonNode field(Group parent, int position, ValueType type) {
    if (parent.getFieldRepetitionCount(position) == 0) {
      return NullNode.instance;
    } else if (type instanceof ValueType.Fields record) {
      return fields(parent.getGroup(position, 0), record);
    } else if (type instanceof ValueType.ListOf list) {
      Group repeated = parent.getGroup(position, 0);
      ArrayNode items = Json.array();
      for (int i = 0; i < repeated.getFieldRepetitionCount(0); i++) {
        items.add(field(repeated.getGroup(0, i), 0, list.item()));
      }
      return items;
    }
    return switch ((Scalar) type) {
      case TEXT -> TextNode.valueOf(parent.getString(position, 0));
      case JSON -> Json.read(parent.getBinary(position, 0).getBytes());
      case NUMBER -> decimal(parent.getBinary(position, 0).getBytes());
      case DOUBLE -> DoubleNode.valueOf(parent.getDouble(position, 0));
      case INTEGER -> LongNode.valueOf(parent.getLong(position, 0));
      case BOOLEAN -> BooleanNode.valueOf(parent.getBoolean(position, 0));
      case DAY -> TextNode.valueOf(LocalDate.ofEpochDay(parent.getInteger(position, 0)).toString());
      case TIMESTAMP ->
          TextNode.valueOf(Result.time(Instant.ofEpochMilli(parent.getLong(position, 0))));
    };
  }

  private static JsonNode decimal(byte[] digits) {
    BigDecimal number = new BigDecimal(new BigInteger(digits), RowType.SCALE).stripTrailingZeros();
    return DecimalNode.valueOf(number.setScale(Math.max(0, number.scale())));
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
