package dev.weir.fetch.body;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.weir.event.Reason;
import dev.weir.event.Units;
import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.brotli.dec.BrotliInputStream;
import org.jspecify.annotations.Nullable;

/**
 * Decompresses a {@link BodyBuffer} as it is read. One thread reads; any may close.
 *
 * <p>The decoders wrap or swallow the exceptions of their source, and stop at their own end without
 * asking whether the source was whole. So the first failure is kept here and thrown at every later
 * read, and a layer ends only once the layer below it has.
 */
public final class BodyDecoder {
  public static final String ACCEPTED = "gzip, deflate, br, zstd";

  /** Other words, such as "none" or "utf-8", are ignored, as browsers ignore them. */
  private static final Set<String> CODINGS =
      Set.of("gzip", "x-gzip", "deflate", "br", "zstd", "compress", "x-compress", "dcb", "dcz");

  private static final int MAX_LAYERS = 5;
  private static final int MAX_TRAILING = 1 << 20;
  private static final long MAX_STREAM = 100L << 30;
  static final int BUFFER = 16 * 1024;

  /** 8 MB, the most that RFC 9659 lets a server ask for. */
  private static final int ZSTD_WINDOW_LOG = 23;

  private final BodyBuffer buffer;
  private final UnaryOperator<FetchFailure> explain;
  private final List<InputStream> decoders = new CopyOnWriteArrayList<>();
  private volatile boolean closed;
  private Layer top;
  private final long maxBody;
  private boolean streaming;
  private volatile @Nullable FetchException failure;

  BodyDecoder(
      BodyBuffer buffer, ReadDeadline deadline, UnaryOperator<FetchFailure> explain, long maxBody) {
    this.buffer = buffer;
    this.explain = explain;
    this.maxBody = maxBody;
    this.top =
        new Layer("", (into, offset, length) -> buffer.read(into, offset, length, deadline), null);
  }

  public static boolean isCoding(String word) {
    return CODINGS.contains(word);
  }

  static boolean isGzip(byte[] start) {
    return start.length >= 3 && start[0] == 0x1f && start[1] == (byte) 0x8b && start[2] == 8;
  }

  /** From now on, the limit is that of a stream, and no longer follows from {@code --max-body}. */
  void stream() {
    streaming = true;
  }

  /** Every layer is held to the limit, which also stops nested compression bombs. */
  private void checkSize(long bytes) throws FetchException {
    if (!streaming && bytes > ResponseBody.encodedLimit(maxBody)) {
      throw fail(FetchFailures.tooLarge(maxBody));
    } else if (bytes > MAX_STREAM) {
      throw fail(
          FetchFailures.permanent(
              Reason.TOO_LARGE,
              "the file is larger than the limit of %s for a stream"
                  .formatted(Units.showSize(MAX_STREAM))));
    }
  }

  /**
   * Stacks a decoder for each coding, and with {@code files} more while what comes out is a gzipped
   * file.
   */
  void open(List<String> codings, boolean files) throws FetchException {
    for (int i = codings.size() - 1; i >= 0; i--) {
      push(codings.get(i));
    }
    while (files && isGzip(top.peek(3))) {
      push("gzip");
    }
  }

  boolean isPlain() {
    return decoders.isEmpty();
  }

  /** The decoded bytes. */
  Layer output() {
    return top;
  }

  private void push(String coding) throws FetchException {
    if (decoders.size() == MAX_LAYERS) {
      throw malformed("the body is compressed more than " + MAX_LAYERS + " times over");
    }
    InputStream decoder;
    try {
      decoder =
          switch (coding) {
            case "gzip", "x-gzip" -> new Gunzip(top);
            case "deflate" -> inflate(top);
            case "br" -> new BrotliInputStream(top);
            case "zstd" -> new ZstdInputStreamNoFinalizer(top).setLongMax(ZSTD_WINDOW_LOG);
            default -> throw malformed("the body's coding, " + coding + ", is not supported");
          };
    } catch (IOException | RuntimeException e) {
      throw fail(corrupt(coding, e));
    }
    decoders.add(decoder);
    if (closed) {
      close();
    }
    top = new Layer(coding, decoder::read, top);
  }

  /** "deflate" means a zlib stream, but some servers leave its header and checksum out. */
  private static InputStream inflate(Layer source) throws FetchException {
    byte[] start = source.peek(2);
    int header = start.length < 2 ? 0 : ((start[0] & 0xff) << 8) | (start[1] & 0xff);
    boolean zlib = (header & 0x8f20) == 0x0800 && header % 31 == 0;
    return new InflaterInputStream(source, new Inflater(!zlib), BUFFER) {
      @Override
      public void close() {
        inf.end();
      }
    };
  }

  private static FetchFailure corrupt(String coding, Throwable error) {
    if (String.valueOf(error.getMessage()).contains("too much memory")) {
      return FetchFailures.permanent(
          Reason.BAD_RESPONSE, "the zstd body needs a window above the limit of 8MB");
    }
    return FetchFailures.temporary(
        Reason.BAD_RESPONSE, "the body's " + coding + " data is cut short or corrupt");
  }

  @Nullable FetchFailure failure() {
    return FetchException.failureOf(failure);
  }

  /** Keeps the first failure, and returns what to throw. */
  FetchException fail(FetchFailure cause) {
    if (failure == null) {
      failure = new FetchException(explain.apply(cause));
    }
    return failure;
  }

  private FetchException malformed(String message) {
    return fail(FetchFailures.permanent(Reason.BAD_RESPONSE, message));
  }

  private void check() throws FetchException {
    try {
      buffer.checkOpen();
    } catch (FetchException e) {
      throw fail(e.failure());
    }
    if (failure != null) {
      throw failure;
    }
  }

  /** Frees the decoders' native memory. */
  void close() {
    closed = true;
    for (InputStream decoder : decoders) {
      try {
        decoder.close();
      } catch (IOException | RuntimeException e) {
        // A decoder may object to being closed before its end, which is what was meant.
      }
    }
  }

  private interface Source {
    int read(byte[] into, int offset, int length) throws IOException;
  }

  /** The output of the buffer or of one decoder, counted, with look-ahead. */
  final class Layer extends InputStream {
    private final String coding;
    private final Source source;
    private final @Nullable Layer below;
    private ByteBuffer ahead = ByteBuffer.allocate(0);
    private long total;
    private boolean ended;

    private Layer(String coding, Source source, @Nullable Layer below) {
      this.coding = coding;
      this.source = source;
      this.below = below;
    }

    /** Up to {@code count} bytes, which the next read gives again. */
    byte[] peek(int count) throws FetchException {
      int have = ahead.remaining();
      byte[] start = new byte[Math.max(count, have)];
      ahead.get(start, 0, have);
      for (int n; have < count && (n = pull(start, have, count - have)) >= 0; ) {
        have += n;
      }
      ahead = ByteBuffer.wrap(start, 0, have);
      return Arrays.copyOf(start, Math.min(count, have));
    }

    @Override
    public int read() throws FetchException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws FetchException {
      Objects.checkFromIndexSize(offset, length, into.length);
      if (length > 0 && !ahead.hasRemaining()) {
        return pull(into, offset, length);
      }
      check();
      int count = Math.min(length, ahead.remaining());
      ahead.get(into, offset, count);
      return count;
    }

    private int pull(byte[] into, int offset, int length) throws FetchException {
      check();
      if (ended) {
        return -1;
      }
      int count;
      try {
        count = source.read(into, offset, length);
      } catch (FetchException e) {
        throw fail(e.failure());
      } catch (IOException | RuntimeException e) {
        check();
        throw fail(corrupt(coding, e));
      }
      if (count < 0) {
        ended = true;
        if (below != null) {
          below.finish();
        }
      } else {
        total += count;
        checkSize(total);
      }
      return count;
    }

    /** Reads to the end, past the padding or stray lines that follow some compressed data. */
    private void finish() throws FetchException {
      byte[] sink = new byte[512];
      long end = total + MAX_TRAILING;
      while (pull(sink, 0, sink.length) >= 0) {
        if (total > end) {
          throw malformed("the body goes on after the end of its compressed data");
        }
      }
    }
  }
}
