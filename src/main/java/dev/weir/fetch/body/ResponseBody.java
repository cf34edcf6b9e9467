package dev.weir.fetch.body;

import dev.weir.fetch.FetchException;
import dev.weir.fetch.FetchFailure;
import dev.weir.fetch.FetchFailures;
import dev.weir.limit.HeavyTurn;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The body of a response, decoded on the thread that reads it. One thread reads at a time, and any
 * may close. Every {@link IOException} is a {@link FetchException}. A body that was still arriving
 * when the response was returned can be read once; any other as often as needed.
 */
public final class ResponseBody implements PageBytes, AutoCloseable {

  private static final int HEAD = 1024;
  private static final int MAX_ARRAY = Integer.MAX_VALUE - 16;

  private final BodyBuffer buffer;
  private final List<String> codings;
  private final boolean unpacksFiles;
  private final boolean complete;
  private final long maxBody;
  private final ReadDeadline deadline;
  private final UnaryOperator<FetchFailure> explain;
  private volatile @Nullable BodyDecoder decoding;
  private final CompletableFuture<@Nullable FetchFailure> closed = new CompletableFuture<>();
  private boolean taken;

  /**
   * With {@code unpacksFiles}, a gzipped file is unpacked too, and not only the response's codings.
   */
  public ResponseBody(
      BodyBuffer buffer,
      List<String> codings,
      boolean unpacksFiles,
      boolean complete,
      long maxBody,
      ReadDeadline deadline,
      UnaryOperator<FetchFailure> explain) {
    this.buffer = buffer;
    this.codings = codings;
    this.unpacksFiles = unpacksFiles;
    this.complete = complete;
    this.maxBody = Math.min(maxBody, MAX_ARRAY);
    this.deadline = deadline;
    this.explain = explain;
  }

  /**
   * The size beyond which bytes that are still encoded cannot decode to {@code maxBody} or fewer.
   * It never falls below a megabyte, so robots.txt can be read under any {@code --max-body}.
   */
  public static long encodedLimit(long maxBody) {
    long bytes = Math.max(Math.min(maxBody, MAX_ARRAY), BodyBuffer.LARGE);
    return bytes + (bytes >> 6);
  }

  /** Whether all bytes had arrived when the response was returned. If not, a read may block. */
  @Override
  public boolean complete() {
    return complete;
  }

  /** The number of bytes as they were sent, or -1 if that is not known yet. */
  public long length() {
    return buffer.length();
  }

  /** The number of decoded bytes, or -1 if only reading them can tell. */
  public long decodedLength() {
    return codings.isEmpty() && !unpacksFiles ? buffer.length() : -1;
  }

  /** Takes a copy of the bytes as they were sent. It may block, and must not throw. */
  public interface Sink {
    void accept(byte[] bytes, int offset, int count);
  }

  /** What must be undone to decode the bytes as they were sent. */
  public List<String> codings() {
    return codings;
  }

  /** Copies a body that is still arriving, on its reader's thread. Call it before any read. */
  public void copyAsRead(Sink sink) {
    buffer.copyAsRead(sink);
  }

  /** Copies a {@link #complete} body, and consumes nothing. */
  public void copyNow(Sink sink) {
    buffer.copyNow(sink, deadline);
  }

  /** Whether a sink has got the whole body. */
  public boolean wasCopied() {
    return buffer.wasCopied();
  }

  /** Completes when the body is closed, with the failure that its reader met, if any. */
  public CompletableFuture<@Nullable FetchFailure> closed() {
    return closed;
  }

  /** Up to the first 1 KB of decoded bytes. They are not consumed. */
  @Override
  public byte[] head() throws IOException {
    return fromStart().output().peek(HEAD);
  }

  /** Consumes up to {@code count} decoded bytes, a megabyte at most, whatever the --max-body. */
  public byte[] prefix(int count) throws IOException {
    BodyDecoder pass = fromStart();
    taken = true;
    return pass.output().readNBytes(count);
  }

  /** The whole decoded body, within {@code --max-body} and the request's deadline. */
  @Override
  public byte[] bytes() throws IOException {
    byte[] usual = inOneStep();
    if (usual != null && usual.length <= maxBody && !BodyDecoder.isGzip(usual)) {
      return usual;
    }
    BodyDecoder pass = fromStart();
    long length = pass.isPlain() ? buffer.length() : -1;
    if (length > maxBody) {
      throw new FetchException(explain.apply(FetchFailures.tooLarge(maxBody)));
    }
    taken = true;
    InputStream in = pass.output();
    byte[] all;
    if (length < 0) {
      all = in.readNBytes((int) Math.min(maxBody, HeavyTurn.LIGHT));
      if (all.length == HeavyTurn.LIGHT) {
        HeavyTurn.before(maxBody);
        all =
            new SequenceInputStream(new ByteArrayInputStream(all), CloseShieldInputStream.wrap(in))
                .readNBytes((int) maxBody);
      }
    } else {
      HeavyTurn.before(length);
      all = new byte[(int) length];
      in.readNBytes(all, 0, all.length);
    }
    if (in.read() >= 0) {
      throw pass.fail(FetchFailures.tooLarge(maxBody));
    }
    return all;
  }

  /** The body, if it lies in memory and is plain or simply gzipped, as nearly all are. */
  private byte @Nullable [] inOneStep() throws FetchException {
    boolean gzipped = codings.equals(List.of("gzip"));
    byte[] raw = gzipped || codings.isEmpty() ? buffer.inMemory() : null;
    return raw != null && gzipped ? WholeGzip.unpack(raw, maxBody) : raw;
  }

  /**
   * The decoded body, up to 100 GB. A read blocks until bytes arrive, for at most the timeout, and
   * the server is held back while nobody reads. Closing the stream closes the body.
   */
  @Override
  public InputStream stream() throws IOException {
    deadline.stream();
    BodyDecoder pass = fromStart();
    taken = true;
    pass.stream();
    return new FilterInputStream(pass.output()) {
      @Override
      public void close() {
        ResponseBody.this.close();
      }
    };
  }

  /** The present pass if it has consumed nothing, else a new one. */
  private BodyDecoder fromStart() throws FetchException {
    BodyDecoder pass = decoding;
    if (pass != null && !taken) {
      return pass;
    }
    if (pass != null) {
      if (!buffer.rewind()) {
        throw new IllegalStateException("a streamed body can be read only once");
      }
      pass.close();
    }
    taken = false;
    pass = new BodyDecoder(buffer, deadline, explain, maxBody);
    decoding = pass;
    pass.open(codings, unpacksFiles);
    return pass;
  }

  /** Stops the download, frees the memory and wakes a blocked reader. Idempotent. */
  @Override
  public void close() {
    buffer.close();
    BodyDecoder pass = decoding;
    if (pass != null) {
      pass.close();
    }
    closed.complete(pass == null ? null : pass.failure());
  }
}
