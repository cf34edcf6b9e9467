package dev.weir.job;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.event.Json;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes one value for an internal topic or a store: a version byte, then fields in a fixed order.
 * Numbers are varints, and everything else has its length in front. {@link WireIn} reads it.
 *
 * <p>Users' stored work is in this format. A change to what any caller writes needs a new {@link
 * #VERSION}, and readers for the old one.
 */
public final class WireOut {
  static final byte VERSION = 1;

  private byte[] buffer = new byte[128];
  private int size;
  private @Nullable Map<String, Integer> seen;

  public WireOut() {
    buffer[size++] = VERSION;
  }

  public WireOut number(long value) {
    reserve(10);
    long rest = (value << 1) ^ (value >> 63);
    for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
      buffer[size++] = (byte) (rest | 0x80);
    }
    buffer[size++] = (byte) rest;
    return this;
  }

  public WireOut flag(boolean value) {
    return number(value ? 1 : 0);
  }

  public WireOut bytes(byte[] value) {
    number(value.length).reserve(value.length);
    System.arraycopy(value, 0, buffer, size, value.length);
    size += value.length;
    return this;
  }

  public WireOut text(String value) {
    return bytes(value.getBytes(StandardCharsets.UTF_8));
  }

  /** Text that is likely to recur in this value, and is written out only the first time. */
  public WireOut recurring(String value) {
    if (seen == null) {
      seen = new HashMap<>();
    }
    Integer index = seen.putIfAbsent(value, seen.size());
    return index == null ? number(-1).text(value) : number(index);
  }

  public WireOut json(JsonNode value) {
    return bytes(Json.bytes(value));
  }

  /** An object that is often empty, or recurs. */
  public WireOut object(ObjectNode value) {
    flag(value.isEmpty());
    return value.isEmpty()
        ? this
        : recurring(new String(Json.bytes(value), StandardCharsets.UTF_8));
  }

  public <T> WireOut optional(@Nullable T value, BiConsumer<WireOut, T> writer) {
    flag(value != null);
    if (value != null) {
      writer.accept(this, value);
    }
    return this;
  }

  public <T> WireOut list(Collection<T> values, BiConsumer<WireOut, T> writer) {
    number(values.size());
    values.forEach(value -> writer.accept(this, value));
    return this;
  }

  public int size() {
    return size;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(buffer, size);
  }

  private void reserve(int more) {
    if (size + more > buffer.length) {
      buffer = Arrays.copyOf(buffer, Math.max(size + more, 2 * buffer.length));
    }
  }
}
