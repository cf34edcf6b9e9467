package dev.weir.output.file;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * How often each key was seen, by its 64-bit hash; a collision only makes a key look repeated. A
 * large table lives in a mapped temporary file, so ten million keys leave the heap alone.
 */
public final class KeyCounts {
  private static final int SLOT = Long.BYTES + Integer.BYTES;
  private static final int HEAP_SLOTS = 1 << 16;
  private static final int MAX_SLOTS = 1 << 27;

  private int slots = HEAP_SLOTS;
  private ByteBuffer table = ByteBuffer.allocate(HEAP_SLOTS * SLOT);
  private int size;

  /** Counts the key once more, and returns its count. */
  public int increment(String key) {
    if (size > slots / 4 * 3) {
      grow();
    }
    long hash = hash(key);
    int at = find(hash);
    int count = table.getInt(at + Long.BYTES) + 1;
    table.putLong(at, hash).putInt(at + Long.BYTES, count);
    size += count == 1 ? 1 : 0;
    return count;
  }

  public int count(String key) {
    return table.getInt(find(hash(key)) + Long.BYTES);
  }

  public boolean contains(String key) {
    return count(key) > 0;
  }

  private static long hash(String key) {
    long hash = 0xcbf29ce484222325L; // FNV-1a
    for (int i = 0; i < key.length(); i++) {
      hash = (hash ^ key.charAt(i)) * 0x100000001b3L;
    }
    return hash;
  }

  private int find(long hash) {
    int slot = (int) ((hash * 0x9e3779b97f4a7c15L) >>> 33) & (slots - 1);
    while (table.getInt(slot * SLOT + Long.BYTES) != 0 && table.getLong(slot * SLOT) != hash) {
      slot = (slot + 1) & (slots - 1);
    }
    return slot * SLOT;
  }

  private void grow() {
    ByteBuffer old = table;
    try {
      if (slots == MAX_SLOTS) {
        throw new IOException(
            "a map, and an output that is added to, are limited to 100 million results");
      }
      table = map(2 * slots * SLOT);
    } catch (IOException e) {
      throw new OutputException("an index in the temporary folder", e);
    }
    slots *= 2;
    for (int from = 0; from < old.capacity(); from += SLOT) {
      if (old.getInt(from + Long.BYTES) != 0) {
        table.put(find(old.getLong(from)), old, from, SLOT);
      }
    }
  }

  private static ByteBuffer map(int bytes) throws IOException {
    Path path = Files.createTempFile("weir-map", null);
    try (FileChannel file =
        FileChannel.open(
            path,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      // Real zeros: a hole in the file would turn a full disk into a fault inside the JVM.
      ByteBuffer zeros = ByteBuffer.allocate(HEAP_SLOTS);
      while (file.position() < bytes) {
        file.write(zeros.clear());
      }
      return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
    }
  }
}
