package dev.weir.stage.store;

import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.exc.InvalidFormatException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.UnrecognizedPropertyException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads one type of value for an internal topic or a store. Thread-safe.
 *
 * <p>A value is a version byte, CBOR's three-byte signature, and then the Java record as a CBOR
 * map. <b>The names of its components and enum constants are therefore stored, and must not
 * change.</b> A new component needs no migration: older values read as null, zero, false or an
 * empty list, and those four are never written. A release that meets a name it does not know stops.
 */
public final class StoredFormat<T> {
  private static final byte VERSION = 2;

  /** Later versions keep the signature, which tells them from stray bytes. */
  static final byte[] HEADER = {VERSION, (byte) 0xD9, (byte) 0xD9, (byte) 0xF7};

  private final ObjectReader reader;
  private final ObjectWriter writer;
  private final @Nullable Function<Version1, JsonNode> version1;

  /** For a type that version 1 had, with the method that reads it from there. */
  public StoredFormat(Class<T> type, @Nullable Function<Version1, JsonNode> version1) {
    reader = Cbor.RECORDS.readerFor(type);
    writer = Cbor.RECORDS.writerFor(type);
    this.version1 = version1;
  }

  /** For a type that is newer than version 1. */
  public StoredFormat(Class<T> type) {
    this(type, null);
  }

  public byte[] write(T value) {
    try (ByteArrayBuilder bytes = new ByteArrayBuilder()) {
      bytes.write(HEADER);
      writer.writeValue(bytes, value);
      return bytes.toByteArray();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Reads a value of any released version.
   *
   * @throws UnknownFormatException if a later release wrote it
   * @throws DamagedValueException if no release did
   */
  public T read(byte[] value) {
    return isVersion1(value) ? read(fields(value)) : decode(() -> body(reader, value));
  }

  /** Reads a part of what {@link #fields} gave. */
  public T read(JsonNode fields) {
    return decode(() -> reader.readValue(fields));
  }

  /** A value's fields as they are stored, to save what can be saved of one that does not read. */
  public JsonNode fields(byte[] value) {
    return decode(
        () ->
            isVersion1(value)
                ? Objects.requireNonNull(version1).apply(new Version1(value))
                : body(Cbor.TREES, value));
  }

  private static boolean isVersion1(byte[] value) {
    return value.length > 0 && value[0] == 1;
  }

  @SuppressWarnings("TypeParameterUnusedInFormals") // The reader fixes the type.
  private static <V> V body(ObjectReader reader, byte[] value) throws IOException {
    int start = HEADER.length;
    if (value.length < start || !Arrays.equals(value, 1, start, HEADER, 1, start)) {
      throw new IOException("no signature");
    }
    if (value[0] != VERSION) {
      throw new UnknownFormatException("format version " + value[0]);
    }
    return reader.readValue(value, start, value.length - start);
  }

  private static <V> V decode(Callable<V> decoder) {
    try {
      return Objects.requireNonNull(decoder.call());
    } catch (UnknownFormatException e) {
      throw e;
    } catch (UnrecognizedPropertyException e) {
      throw new UnknownFormatException("the field '" + e.getPropertyName() + "'");
    } catch (Exception e) {
      if (e.getCause() instanceof UnknownFormatException unknown) {
        throw unknown;
      }
      if (e instanceof InvalidTypeIdException kind && kind.getTypeId() != null) {
        throw new UnknownFormatException("a record of the kind '" + kind.getTypeId() + "'");
      }
      if (e instanceof InvalidFormatException constant && constant.getTargetType().isEnum()) {
        throw new UnknownFormatException("the value '" + constant.getValue() + "'");
      }
      throw new DamagedValueException(e);
    }
  }
}
