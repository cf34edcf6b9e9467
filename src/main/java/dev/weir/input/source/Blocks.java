package dev.weir.input.source;

import java.io.IOException;
import java.io.InputStream;

/**
 * A file's bytes, each block of which is shown to an inspector before it can be read. The last
 * block is the first that is not full, so it may be empty.
 */
final class Blocks extends InputStream {
  static final int SIZE = 64 * 1024;

  /** It refuses a block by throwing. */
  interface Inspector {
    void inspect(int number, byte[] block);
  }

  private final InputStream in;
  private final Inspector inspector;
  private byte[] block = new byte[0];
  private int position;
  private int count;

  Blocks(InputStream in, Inspector inspector) {
    this.in = in;
    this.inspector = inspector;
  }

  @Override
  public int read() throws IOException {
    return hasMore() ? block[position++] & 0xff : -1;
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    if (length == 0) {
      return 0;
    } else if (!hasMore()) {
      return -1;
    }
    int taken = Math.min(length, block.length - position);
    System.arraycopy(block, position, into, offset, taken);
    position += taken;
    return taken;
  }

  private boolean hasMore() throws IOException {
    if (position == block.length && (count == 0 || block.length == SIZE)) {
      byte[] next = in.readNBytes(SIZE);
      inspector.inspect(count, next);
      count++;
      block = next;
      position = 0;
    }
    return position < block.length;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
