package dev.weir.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what {@link WireOut} wrote, field by field, in the same order. */
public final class WireIn {
  private final byte[] buffer;
  private final List<String> seen = new ArrayList<>();
  private int at = 1;

  /** Refuses a value of another format version, which must never be guessed at or skipped. */
  public WireIn(byte[] buffer) {
    if (buffer.length == 0 || buffer[0] != WireOut.VERSION) {
      throw new UnknownFormatException(buffer.length == 0 ? 0 : buffer[0]);
    }
    this.buffer = buffer;
  }

  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = buffer[at++];
      value |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return (value >>> 1) ^ -(value & 1);
      }
    }
  }

  public int count() {
    return Math.toIntExact(number());
  }

  public boolean flag() {
    return number() != 0;
  }

  public byte[] bytes() {
    int length = count();
    at += length;
    return Arrays.copyOfRange(buffer, at - length, at);
  }

  public String text() {
    int length = count();
    at += length;
    return new String(buffer, at - length, length, StandardCharsets.UTF_8);
  }

  public String recurring() {
    int index = count();
    if (index >= 0) {
      return seen.get(index);
    }
    String text = text();
    seen.add(text);
    return text;
  }

  public JsonNode json() {
    return Json.read(bytes());
  }

  public ObjectNode object() {
    return flag() ? Json.object() : (ObjectNode) Json.read(recurring());
  }

  public <T> @Nullable T optional(Function<WireIn, T> reader) {
    return flag() ? reader.apply(this) : null;
  }

  public <T> List<T> list(Function<WireIn, T> reader) {
    int size = count();
    if (size == 0) {
      return List.of();
    }
    List<T> values = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      values.add(reader.apply(this));
    }
    return values;
  }

  public boolean hasMore() {
    return at < buffer.length;
  }

  /** Stored data that this release cannot read. Trying again does not help. */
  public static final class UnknownFormatException extends IllegalStateException {
    UnknownFormatException(int version) {
      super(
          "an internal topic or store holds format version "
              + version
              + ", and this release reads version "
              + WireOut.VERSION
              + "; run the release that wrote it, or a later one");
    }
  }
}
