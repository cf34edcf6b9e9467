package dev.weir.input.source;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;

/**
 * A file's bytes, each block of which is shown to an inspector before it can be read. The last
 * block is the first that is not full, so it may be empty.
 */
final class BlockInputStream extends InputStream {
  static final int SIZE = 64 * 1024;

  /** It refuses a block by throwing. */
  interface Inspector {
    void inspect(int number, byte[] block);
  }

  private final InputStream in;
  private final Inspector inspector;
  private ByteArrayInputStream block = new ByteArrayInputStream(new byte[0]);
  private int count;
  private boolean ended;

  BlockInputStream(InputStream in, Inspector inspector) {
    this.in = in;
    this.inspector = inspector;
  }

  @Override
  public int read() throws IOException {
    return current().read();
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    return length == 0 ? 0 : current().read(into, offset, length);
  }

  private InputStream current() throws IOException {
    if (block.available() == 0 && !ended) {
      byte[] next = in.readNBytes(SIZE);
      inspector.inspect(count, next);
      count++;
      ended = next.length < SIZE;
      block = new ByteArrayInputStream(next);
    }
    return block;
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
