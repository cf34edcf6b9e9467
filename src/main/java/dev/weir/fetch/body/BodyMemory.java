package dev.weir.fetch.body;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * The bytes of one body, in blocks from the {@link BodyBudget}. They lie outside the heap, or every
 * garbage collection would copy all bodies that wait. For one thread at a time.
 */
final class BodyMemory {
  static final int BLOCK = 16 * 1024;

  private final BodyBudget budget;
  private final List<ByteBuffer> blocks = new ArrayList<>();

  BodyMemory(BodyBudget budget) {
    this.budget = budget;
  }

  /** Makes room for so many bytes in all. False if the budget has none. */
  boolean reserve(long bytes) {
    while ((long) blocks.size() * BLOCK < bytes) {
      ByteBuffer block = budget.takeBlock();
      if (block == null) {
        return false;
      }
      blocks.add(block);
    }
    return true;
  }

  /** Consumes the bytes, for which room has been reserved. */
  void write(int position, ByteBuf bytes) {
    for (int at = position; bytes.isReadable(); ) {
      ByteBuffer part = part(at, bytes.readableBytes());
      at += part.remaining();
      bytes.readBytes(part);
    }
  }

  void read(int position, byte[] into, int offset, int count) {
    for (int done = 0; done < count; ) {
      ByteBuffer part = part(position + done, count - done);
      int length = part.remaining();
      part.get(into, offset + done, length);
      done += length;
    }
  }

  /** Up to {@code count} bytes, as far as their first block goes. Valid until the next call. */
  ByteBuffer part(int position, int count) {
    int start = position % BLOCK;
    return blocks.get(position / BLOCK).limit(Math.min(BLOCK, start + count)).position(start);
  }

  void release() {
    budget.giveBack(blocks);
    blocks.clear();
  }
}
