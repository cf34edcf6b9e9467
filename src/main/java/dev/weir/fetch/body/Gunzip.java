package dev.weir.fetch.body;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipException;

/**
 * Reads every member of gzip data (RFC 1952). The JDK's own stream ends quietly at a later member
 * whose header is cut or slow to arrive, and overflows the stack on many empty members.
 */
final class Gunzip extends InflaterInputStream {
  private static final int HAS_HEADER_SUM = 2;
  private static final int HAS_EXTRA = 4;
  private static final int HAS_NAME = 8;
  private static final int HAS_COMMENT = 16;

  private final CRC32 sum = new CRC32();

  /** Between members: the first byte in the buffer that the inflater has not used. */
  private int position;

  private boolean ended;

  Gunzip(InputStream source) throws IOException {
    super(source, new Inflater(true), BodyDecoder.BUFFER);
    try {
      beginMember(next());
    } catch (IOException e) {
      inf.end();
      throw e;
    }
  }

  @Override
  public int read(byte[] into, int offset, int length) throws IOException {
    while (!ended) {
      int count = super.read(into, offset, length);
      if (count >= 0) {
        sum.update(into, offset, count);
        return count;
      }
      position = len - inf.getRemaining();
      if (number(4) != sum.getValue() || number(4) != (inf.getBytesWritten() & 0xffffffffL)) {
        throw new ZipException("wrong checksum");
      }
      // Like browsers and gzip itself, ignore what follows unless it starts as a member does.
      ended = next() != 0x1f;
      if (!ended) {
        beginMember(0x1f);
      }
    }
    return -1;
  }

  private void beginMember(int first) throws IOException {
    if (first != 0x1f || number(2) != 0x088b) {
      throw new ZipException("not gzip");
    }
    long flags = number(1);
    skipBytes(6);
    skipBytes((flags & HAS_EXTRA) == 0 ? 0 : number(2));
    for (int texts = Long.bitCount(flags & (HAS_NAME | HAS_COMMENT)); texts > 0; ) {
      texts -= number(1) == 0 ? 1 : 0;
    }
    skipBytes((flags & HAS_HEADER_SUM) == 0 ? 0 : 2);
    sum.reset();
    inf.reset();
    inf.setInput(buf, position, len - position);
  }

  private void skipBytes(long count) throws IOException {
    for (long i = 0; i < count; i++) {
      number(1);
    }
  }

  /** An unsigned number, lowest byte first. */
  private long number(int bytes) throws IOException {
    long value = 0;
    for (int i = 0; i < bytes; i++) {
      long next = next();
      if (next < 0) {
        throw new EOFException();
      }
      value |= next << (8 * i);
    }
    return value;
  }

  private int next() throws IOException {
    if (position == len) {
      position = 0;
      len = Math.max(0, in.read(buf, 0, buf.length));
    }
    return position < len ? buf[position++] & 0xff : -1;
  }

  @Override
  public void close() {
    inf.end();
  }
}
