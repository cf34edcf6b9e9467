package dev.weir.page.read;

import dev.weir.document.text.PageFormat;
import dev.weir.event.Fault;
import dev.weir.event.Reason;
import dev.weir.fetch.body.PageBytes;
import dev.weir.fetch.http.Response;
import dev.weir.page.call.Redactor;
import dev.weir.page.runtime.CrashGuard;
import dev.weir.recipe.extract.Extractor;
import dev.weir.recipe.extract.FileCopier;
import dev.weir.recipe.extract.Found;
import dev.weir.recipe.value.Page;
import dev.weir.stage.job.StreamCheckpoint;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * One reading of a streamed file. Items leave in batches, each with a {@link StreamCheckpoint}.
 * After a crash or a retry the file is read from its start and the delivered items are skipped;
 * nothing more leaves until the bytes that they came from have proved to be the same. For one
 * thread.
 */
final class StreamedFile extends InputStream {
  private static final int BATCH_BYTES = 256 * 1024;
  private static final int LARGEST_REFUSAL = 2 << 20;
  private static final long BATCH_NANOS = Duration.ofMillis(100).toNanos();

  private final LoadedPage load;
  private final Response response;
  private final PageOutput output;
  private final Redactor redactor;
  private final CrashGuard crashGuard;
  private InputStream in;
  private final byte[] head;
  private final boolean arriving;
  private final @Nullable StreamCheckpoint resumed;
  private final CRC32C checksum = new CRC32C();
  private CrashGuard.Watch watch;
  private boolean verified;
  private long bytes;
  private long found;
  private long delivered;
  private long batchStart = System.nanoTime();

  StreamedFile(LoadedPage load, PageBytes body, PageOutput output, CrashGuard crashGuard)
      throws IOException {
    this.load = load;
    response = load.response();
    this.output = output;
    redactor = load.secrets().redactor();
    this.crashGuard = crashGuard;
    arriving = !body.complete();
    head = body.head();
    in = body.stream();
    resumed = load.task().checkpoint();
    verified = resumed == null;
    delivered = resumed == null ? 0 : resumed.found();
    if (resumed != null && !resumed.version().equals(response.version())) {
      throw changed();
    }
    watch = crashGuard.watchStream(load.task(), delivered);
  }

  static Fault changed() {
    return new Fault(
        Reason.BAD_RESPONSE,
        "the file has changed since its first items were delivered, so Weir cannot go on from"
            + " there; send the event again to read the new file");
  }

  /** Reads to the end, and leaves the last items in the output. */
  void read(Extractor extractor, Page page, PageFormat format, FileCopier copier)
      throws IOException {
    try {
      checkRefusal(extractor, page);
      PageReferrer referrer = new PageReferrer(page, new byte[0]);
      extractor.stream(page, format, this, copier, item -> accept(referrer.onto(item)));
      if (!verified) {
        throw changed();
      }
    } catch (Fault fault) {
      if (fault.reason() == Reason.CHALLENGE) {
        throw fault;
      } else if (!verified) {
        throw changed();
      }
      // The items before a malformed spot are good, and are delivered.
      output.fail(
          fault.reason(),
          redactor.of(fault.getMessage()),
          response.status(),
          load.task().attempts() + 1);
    } finally {
      watch.close();
    }
  }

  /**
   * A test for a refusal needs the whole page, so the start of the file is read ahead to see
   * whether it is all. No refusal is longer.
   */
  private void checkRefusal(Extractor extractor, Page page) throws IOException {
    if (LoadedPage.hasBlockedIf(load.site(), load.query())
        || PageFormat.of(null, head) == PageFormat.HTML) {
      byte[] start = in.readNBytes(LARGEST_REFUSAL);
      in = new SequenceInputStream(new ByteArrayInputStream(start), in);
      if (start.length < LARGEST_REFUSAL) {
        extractor.checkRefusal(page, start);
      }
    }
  }

  private void accept(Found item) {
    if (++found > delivered) {
      output.accept(redactor.of(item));
      if (output.bytes() >= BATCH_BYTES) {
        flush();
      }
    }
  }

  private void flush() {
    if (load.isCancelled()) {
      throw new CancellationException();
    }
    if (verified && found > delivered) {
      delivered = found;
      watch.close();
      StreamCheckpoint checkpoint =
          new StreamCheckpoint(found, output.ids(), bytes, checksum.getValue(), response.version());
      load.awaitRoom();
      load.progress().accept(output.take(), checkpoint);
      watch = crashGuard.watchStream(load.task(), delivered);
    }
    batchStart = System.nanoTime();
  }

  @Override
  public int read(byte[] buffer, int offset, int length) throws IOException {
    if (arriving && System.nanoTime() - batchStart > BATCH_NANOS) {
      flush();
    }
    watch.waiting();
    long untilCheck = resumed == null || verified ? length : resumed.bytes() - bytes;
    int count = in.read(buffer, offset, (int) Math.min(length, untilCheck));
    if (count > 0) {
      checksum.update(buffer, offset, count);
      bytes += count;
    }
    if (resumed != null && !verified && bytes == resumed.bytes()) {
      if (checksum.getValue() != resumed.checksum()) {
        throw changed();
      }
      verified = true;
    }
    if (found >= delivered) {
      watch.running();
    }
    return count;
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }
}
