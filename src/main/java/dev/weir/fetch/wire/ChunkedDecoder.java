package dev.weir.fetch.wire;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.CorruptedFrameException;
import io.netty.handler.codec.TooLongFrameException;
import io.netty.handler.codec.http.DefaultHttpContent;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes a chunked body apart. Netty's decoder refuses a padded size and a bare line feed, because a
 * server must not be tricked about where a request ends. Browsers and curl accept both in a
 * response.
 */
final class ChunkedDecoder {
  private static final Pattern SIZE =
      Pattern.compile("(?s)[ \\t]*+0*(\\p{XDigit}{1,15})[ \\t]*+(?:;.*)?");

  private enum Next {
    SIZE,
    DATA,
    END_OF_DATA,
    TRAILER
  }

  private Next next = Next.SIZE;
  private long left;
  private int trailerBytes;

  /**
   * Takes one piece, if it has arrived, and adds any content. Returns whether the body has ended.
   */
  boolean decode(ByteBuf in, List<Object> out) {
    if (next == Next.DATA) {
      int count = (int) Math.min(left, in.readableBytes());
      out.add(new DefaultHttpContent(in.readRetainedSlice(count)));
      left -= count;
      next = left == 0 ? Next.END_OF_DATA : next;
      return false;
    }
    String line = line(in);
    if (line == null) {
      return false;
    } else if (next == Next.TRAILER) {
      trailerBytes += line.length();
      return line.isEmpty();
    }
    Matcher size = SIZE.matcher(line);
    if (next == Next.SIZE && size.matches()) {
      left = Long.parseLong(size.group(1), 16);
      next = left == 0 ? Next.TRAILER : Next.DATA;
    } else if (next == Next.END_OF_DATA && line.isEmpty()) {
      next = Next.SIZE;
    } else {
      throw new CorruptedFrameException();
    }
    return false;
  }

  private @Nullable String line(ByteBuf in) {
    int length = in.bytesBefore((byte) '\n');
    if (trailerBytes + (length < 0 ? in.readableBytes() : length) > Connection.MAX_HEADERS) {
      throw new TooLongFrameException();
    } else if (length < 0) {
      return null;
    }
    String line = in.readString(length + 1, ISO_8859_1);
    return line.substring(0, line.endsWith("\r\n") ? length - 1 : length);
  }
}
