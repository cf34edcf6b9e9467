package dev.weir.fetch.body;

import com.fulcrumgenomics.jlibdeflate.DecompressionResult;
import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import dev.weir.limit.HeavyTurn;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * Unpacks the usual gzipped page in one call to libdeflate, which takes a third of the time of the
 * JDK's zlib but cannot stream. Whatever it declines goes through {@link BodyDecoder}, which names
 * the fault if there is one.
 */
final class WholeGzip {
  /** The most that DEFLATE can shrink anything. */
  private static final long BEST_RATIO = 1032;

  private static final int SHORTEST = 18;

  /** Making one costs a twentieth of unpacking a page. The library frees it with its thread. */
  private static final ThreadLocal<LibdeflateDecompressor> INFLATERS =
      ThreadLocal.withInitial(() -> new LibdeflateDecompressor());

  private WholeGzip() {}

  /**
   * Null unless the bytes are exactly one sound member, of at most {@code limit} bytes unpacked.
   */
  static byte @Nullable [] unpack(byte[] packed, long limit) {
    if (packed.length < SHORTEST) {
      return null;
    }
    // A member ends with the length of its content.
    int length = ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN).getInt(packed.length - 4);
    if (length <= 0 || length > Math.min(limit, BEST_RATIO * packed.length)) {
      return null;
    }
    HeavyTurn.before(length);
    byte[] content = new byte[length];
    try {
      DecompressionResult done =
          INFLATERS.get().gzipDecompressEx(packed, 0, packed.length, content, 0, length);
      return done.inputBytesConsumed() == packed.length ? content : null;
    } catch (LibdeflateException | LinkageError e) {
      // The second is for a platform that the library has no build for.
      return null;
    }
  }
}
