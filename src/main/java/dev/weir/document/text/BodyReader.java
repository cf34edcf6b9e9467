package dev.weir.document.text;

import dev.weir.limit.HeapShare;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;

/**
 * Decodes a body in place, only as far as a parser reads, and checks the deadline and the heap on
 * each read. Readers must ask for two characters or more, as jsoup and Jackson do.
 */
public final class BodyReader extends Reader {
  private final ByteBuffer bytes;
  private final CharsetDecoder decoder;
  private final HeapShare heap;

  public BodyReader(byte[] body, Charset charset, HeapShare heap) {
    this.bytes = ByteBuffer.wrap(body);
    this.decoder = Damage.decoder(charset);
    this.heap = heap;
    bytes.position(Encoding.afterMark(body));
  }

  @Override
  public int read(char[] into, int offset, int length) {
    if (!bytes.hasRemaining()) {
      return -1;
    }
    heap.checkTree();
    CharBuffer chars = CharBuffer.wrap(into, offset, length);
    decoder.decode(bytes, chars, true);
    int read = chars.position() - offset;
    return read == 0 && !bytes.hasRemaining() ? -1 : read;
  }

  @Override
  public void close() {}
}
