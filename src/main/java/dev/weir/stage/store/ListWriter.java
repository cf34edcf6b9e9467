package dev.weir.stage.store;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.commons.io.function.Uncheck;

/**
 * Writes a {@link StoredFormat} value that ends in a list, an item at a time, so that its writer
 * can stop at a given size. Text that recurs in the value is written once. For one thread.
 */
public final class ListWriter<T> {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(512);
  private final JsonGenerator generator;
  private final ObjectWriter items;

  /**
   * Begins the value.
   *
   * @param kind the stored name of the record
   * @param head its other components, by name
   * @param list the name of the list
   */
  public ListWriter(String kind, Map<String, Object> head, String list, Class<T> item) {
    items = Cbor.RECORDS.writerFor(item);
    try {
      bytes.write(StoredFormat.HEADER);
      generator =
          Cbor.RECORDS.writer().with(CBORGenerator.Feature.STRINGREF).createGenerator(bytes);
      generator.writeStartObject();
      generator.writeObjectFieldStart(kind);
      for (Map.Entry<String, Object> field : head.entrySet()) {
        generator.writePOJOField(field.getKey(), field.getValue());
      }
      generator.writeArrayFieldStart(list);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void add(T item) {
    Uncheck.run(() -> items.writeValue(generator, item));
  }

  /** The bytes written so far. */
  public int size() {
    return bytes.size();
  }

  /** Ends the list and the value. */
  public byte[] finish() {
    Uncheck.run(generator::close);
    return bytes.toByteArray();
  }
}
