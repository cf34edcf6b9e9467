package dev.weir.document;

import dev.weir.document.html.DirectParser;
import java.nio.charset.Charset;
import java.util.function.IntSupplier;

/**
 * Tells whether an {@code <html>}, {@code <body>} or {@code <base>} tag may still lie ahead of the
 * parser. These change what was parsed long before. Searching the bytes for them costs a small part
 * of parsing them.
 */
final class LateTags {
  /** jsoup reads 2,048 characters ahead, and none takes more than four bytes. */
  private static final int READ_AHEAD = 4 * 2048;

  private static final int UNKNOWN = -2;

  private final byte[] bytes;
  private final Charset charset;
  private final IntSupplier bytesRead;
  private int last = UNKNOWN;
  private int positionBefore;

  LateTags(byte[] bytes, Charset charset, IntSupplier bytesRead) {
    this.bytes = bytes;
    this.charset = charset;
    this.bytesRead = bytesRead;
  }

  /** To be called between tokens. */
  boolean arePast() {
    if (last == UNKNOWN) {
      last = DirectParser.reads(charset) ? lastTag() : bytes.length;
    }
    // The token read last may not be in the tree yet. Those read by the call before are, if the
    // parser has read on since.
    int position = bytesRead.getAsInt();
    boolean past = last < 0 || (position > positionBefore && last < positionBefore - READ_AHEAD);
    positionBefore = position;
    return past;
  }

  private int lastTag() {
    for (int i = bytes.length - 5; i >= 0; i--) {
      if (bytes[i] == '<' && (spells(i, "body") || spells(i, "html") || spells(i, "base"))) {
        return i;
      }
    }
    return -1;
  }

  private boolean spells(int bracket, String name) {
    for (int i = 0; i < name.length(); i++) {
      if ((bytes[bracket + 1 + i] | 0x20) != name.charAt(i)) {
        return false;
      }
    }
    return true;
  }
}
